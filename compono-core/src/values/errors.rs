//! std's errors, which users' error types often hold.

use std::num::{ParseFloatError, ParseIntError, TryFromIntError};
use std::str::Utf8Error;
use std::string::FromUtf8Error;
use std::{fmt, io};

use super::generate_leaves;

generate_leaves! {
    io::Error => |node| io::Error::other(String::__make(node));
    io::ErrorKind => |_| io::ErrorKind::Other;
    fmt::Error => |_| fmt::Error;
    ParseIntError => |_| "x".parse::<u8>().expect_err("it is no number");
    ParseFloatError => |_| "x".parse::<f64>().expect_err("it is no number");
    TryFromIntError => |_| u8::try_from(256).expect_err("it is too large");
    FromUtf8Error => |_| String::from_utf8(vec![0xff]).expect_err("it is not UTF-8");
    Utf8Error => |node| FromUtf8Error::__make(node).utf8_error();
    Box<dyn std::error::Error> => |node| String::__make(node).into();
    Box<dyn std::error::Error + Send + Sync> => |node| String::__make(node).into();
}
