compono::discover!(domain::awkward::Closed); //~ `Closed` it has private fields, it has no constructor such as `new`
