#[macro_use]
mod suite;

thousand! {
    #[test]
    #[tracing_test::traced_test]
    fn warns() {
        crate::suite::work();
        assert!(logs_contain("disk is full"));
        assert!(!logs_contain("out of memory"));
    }
}
