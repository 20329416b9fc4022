// hlslc -T lib_6_3
// targets: dxil

// A loop that does nothing for ever is dropped, and the validator allows no undefined result in its place.
export float spin(float x) {
    while (true) {
        while (x < 1) { x += x; }
    }
    return x;
}
