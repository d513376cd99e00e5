struct Order;

compono::discover!(crate::Order); //~ `compono::discover!` needs compono's feature `discover`
