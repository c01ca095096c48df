#[test]
fn the_generated_module_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../ui/src/api/generated.ts");
    let wanted = harebell_engine::typescript();
    if std::env::var_os("HAREBELL_WRITE_TYPES").is_some() {
        std::fs::write(path, &wanted).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap() == wanted,
        "ui/src/api/generated.ts is stale: run `cargo xtask types`"
    );
}
