// hlslc -T cs_6_0
int value() { return; }           // error: this function must return 'int'

[numthreads(1, 1)]                // error: 'numthreads' takes 3 arguments
void main(uint2 id : SV_GroupID) {
    break;                        // error: 'break' is not in a loop or a switch
    if (id) {}                    // error: a condition must be a scalar
    switch (id.x) {
    case 1: continue;             // error: 'continue' is not in a loop
    case 2 - 1: break;            // error: the switch already has this label
    case id.y: break;             // error: a case label must be a constant
    }
    [quickly] for (;;) {}         // warning: unknown attribute 'quickly'
    return 1;                     // error: a void function cannot return a value
}
