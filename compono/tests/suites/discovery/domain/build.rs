fn main() {
    println!("cargo::rustc-check-cfg=cfg(probed, not_probed)");
    println!("cargo::rustc-cfg=probed");
}
