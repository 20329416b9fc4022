// hlslc -T cs_6_0
struct S { int a; static int make() { return a; } };  // error: the field 'a' needs an object
int twice;
float twice;                      // error: redefinition of 'twice'
Missing m;                        // error: unknown type name 'Missing'
struct Later;
static Later early;               // error: 'Later' is not defined yet
int f(int x);
float f(int x);                   // error: differ in their return type alone
int S::g() { return 1; }          // error: no 'g' like this is declared in 'S'

[numthreads(1, 1, 1)]
void main() {
    int x = nothing + 1;          // error: use of undeclared identifier 'nothing'
    S s;
    s.b = x;                      // error: no member named 'b' in 'S'
    float2 v = 0;
    x = v.z;                      // error: no member named 'z' in 'float2'
    x = v.xg;                     // error: no member named 'xg'
    x = f;                        // error: 'f' is a function
    { int inner; }
    inner = 1;                    // error: use of undeclared identifier 'inner'
}
