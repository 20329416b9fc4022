//! Records in the shared library the name that it is installed under.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    match std::env::var("CARGO_CFG_TARGET_OS").as_deref() {
        // It stays loaded after `dlclose`, since a thread that has called it runs its code again as it ends.
        Ok("linux") => println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libdxcompiler.so,-z,nodelete"),
        Ok("macos") => println!("cargo::rustc-cdylib-link-arg=-Wl,-install_name,@rpath/libdxcompiler.dylib"),
        _ => {}
    }
}
