//! Return types that a double cannot name as they are written.

#![allow(mismatched_lifetime_syntaxes, reason = "hidden lifetimes are among them")]

use std::any::Any;
use std::borrow::Cow;
use std::fmt::{Debug, Display};
use std::ops::Deref;
use std::sync::MutexGuard;

use compono::{compose, double};

#[double]
trait Part {
    fn size(&self) -> u8;
}

#[double]
trait Unnameable {
    fn as_any(&self) -> &dyn Any;
    fn as_any_mut(&mut self) -> &mut dyn Any;
    fn hidden(&self) -> Cow<str>;
    fn guard(&self) -> MutexGuard<u8>;
    fn nested(&self) -> Result<impl Iterator<Item = u8> + Send, String>;
    fn text(&self) -> impl Deref<Target = str>;
    fn shown(&self) -> Option<impl Debug + Display + Clone>;
    fn part(&self) -> impl Part;
    fn trimmer(&self) -> Box<dyn Fn(&str) -> &str>;
    fn callback(&self) -> impl Fn(u8) -> u8;
}

#[compose]
fn each_can_be_given_a_rule(double: UnnameableDouble, part: PartDouble) {
    assert!(double.hidden().is_empty() && double.nested().unwrap().count() == 0 && double.part().size() == 0);

    part.on().size().returns(2);
    double.on().as_any().returns(&1_u8);
    double.on().hidden().returns("a".into());
    double.on().nested().returns(Ok(vec![1, 2].into_iter()));
    double.on().text().returns("b".into());
    double.on().shown().returns(Some("c".to_owned()));
    double.on().part().returns(part);
    double.on().callback().answers(|| Box::new(|number| number + 1));

    assert_eq!((double.as_any().downcast_ref(), double.nested().unwrap().sum::<u8>()), (Some(&1_u8), 3));
    assert_eq!(format!("{}{}{}", double.hidden(), &*double.text(), double.shown().unwrap()), "abc");
    assert_eq!(double.callback()(double.part().size()), 3);
}
