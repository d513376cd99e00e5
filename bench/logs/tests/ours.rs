#[macro_use]
mod suite;

thousand! {
    #[compono::compose]
    fn warns(logs: compono::Logs) {
        crate::suite::work();
        logs.verify().containing("disk is full").once();
        logs.verify().containing("out of memory").never();
    }
}
