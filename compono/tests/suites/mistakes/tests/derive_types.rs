use compono::Compose;

#[derive(Compose)]
struct Fields {
    #[compono(range = 1..5)] //~ `1..5` use `len`
    a: String,
    #[compono(len = 5)]
    b: u8, //~ `u8` use `range`
    #[compono(len = 0.5)] //~ `0.5` takes a `usize` or a range
    c: String,
    #[compono(value = "one")] //~ `"one"` a string literal is no `u8`
    d: u8,
    #[compono(value = later)] //~ `later` cannot find value
    e: u8,
    later: u8,
}

#[derive(Compose)]
#[compono(with = u8::count_ones)] //~ `u8` returns `u32`, not `Other`
struct Other;
