mod first {
    compono::discover!(domain::Renamed);
}

mod second {
    compono::discover!(domain::Deep);
}
