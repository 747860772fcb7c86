//! Callbacks that run, newest first, when their object is dropped.

use std::sync::Mutex;

use crate::{lock, system};

#[derive(Default)]
pub struct Destructors(Mutex<Vec<Box<dyn FnOnce() + Send>>>);

impl Destructors {
    pub fn add(&self, call: impl FnOnce() + Send + 'static) {
        lock(&self.0).push(Box::new(call));
    }
}

impl Drop for Destructors {
    fn drop(&mut self) {
        let calls = std::mem::take(&mut *lock(&self.0));
        calls.into_iter().rev().filter(|_| !system::is_ending()).for_each(|call| call());
    }
}
