compono::discover!(domain::awkward::Closed); //~ `Closed` it has private fields, it has no constructor such as `new`

mod holder {
    compono::discover!(domain::awkward::Unmakeable); //~ `Unmakeable` it has private fields

    pub fn _its_doubles_exist(_: ClockDouble) {}
}
