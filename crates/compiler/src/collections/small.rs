//! A microcontroller's collections. They can be slow with very many items, which its memory cannot hold.

use alloc::vec::Vec;
use core::ops::{Index, IndexMut};

pub type Few<T, const N: usize = 4> = Vec<T>;
pub type Hashing = core::hash::BuildHasherDefault<SmallHasher>;

/// FNV-1a, in one copy.
#[derive(Default)]
pub struct SmallHasher(u32);

impl core::hash::Hasher for SmallHasher {
    #[inline(never)]
    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |hash, &byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    }

    fn finish(&self) -> u64 {
        (self.0 ^ self.0 << 16).into()
    }
}

/// A list that grows by small pieces, so that it never has much to spare, nor needs room to be moved.
#[derive(Clone, Debug)]
pub struct Arena<T> {
    pieces: Vec<Vec<T>>,
    len: usize,
}

const PIECE: usize = 16;

impl<T> Arena<T> {
    pub fn with_capacity(_: usize) -> Self {
        Self { pieces: Vec::new(), len: 0 }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn capacity(&self) -> usize {
        self.len
    }

    pub fn push(&mut self, item: T) {
        if self.len.is_multiple_of(PIECE) {
            self.pieces.push(Vec::with_capacity(PIECE));
        }
        self.pieces[self.len / PIECE].push(item);
        self.len += 1;
    }
}

impl<T> Index<usize> for Arena<T> {
    type Output = T;

    fn index(&self, index: usize) -> &T {
        &self.pieces[index / PIECE][index % PIECE]
    }
}

impl<T> IndexMut<usize> for Arena<T> {
    fn index_mut(&mut self, index: usize) -> &mut T {
        &mut self.pieces[index / PIECE][index % PIECE]
    }
}

/// The latest of each kind of item, by a hash that its user computes. Its chains only grow longer.
pub struct Latest<T> {
    /// Like each item's link to the one before it, a position counted from 1.
    heads: [u32; 16],
    items: Arena<(T, u32)>,
}

impl<T: Copy> Latest<T> {
    pub fn with_capacity(count: usize) -> Self {
        Self { heads: [0; _], items: Arena::with_capacity(count) }
    }

    pub fn find(&self, hash: u64, is_wanted: impl Fn(&T) -> bool) -> Option<T> {
        let mut next = self.heads[hash as usize % self.heads.len()];
        loop {
            let (item, before) = self.items[next.checked_sub(1)? as usize];
            if is_wanted(&item) {
                return Some(item);
            }
            next = before;
        }
    }

    pub fn insert(&mut self, hash: u64, item: T, _earlier: Option<T>, _hash_of: impl Fn(&T) -> u64) {
        let head = &mut self.heads[hash as usize % self.heads.len()];
        self.items.push((item, *head));
        *head = self.items.len() as u32;
    }
}

/// Stands in for a hash map. It is sorted, and ids mostly come in order.
#[derive(Clone, Debug)]
pub struct HashMap<K, V>(Vec<(K, V)>);

impl<K, V> Default for HashMap<K, V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

#[allow(dead_code, reason = "only some features use all of it")]
impl<K: Ord, V> HashMap<K, V> {
    #[inline(never)]
    fn search(&self, key: &K) -> Result<usize, usize> {
        self.0.binary_search_by(|(other, _)| other.cmp(key))
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn contains_key(&self, key: &K) -> bool {
        self.search(key).is_ok()
    }

    pub fn get(&self, key: &K) -> Option<&V> {
        Some(&self.0.get(self.search(key).ok()?)?.1)
    }

    pub fn get_mut(&mut self, key: &K) -> Option<&mut V> {
        let index = self.search(key).ok()?;
        Some(&mut self.0.get_mut(index)?.1)
    }

    pub fn insert(&mut self, key: K, value: V) -> Option<V> {
        match self.search(&key) {
            Ok(index) => return Some(core::mem::replace(&mut self.0[index].1, value)),
            Err(index) => self.0.insert(index, (key, value)),
        }
        None
    }

    pub fn remove(&mut self, key: &K) -> Option<V> {
        Some(self.0.remove(self.search(key).ok()?).1)
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn iter(&self) -> impl Iterator<Item = (&K, &V)> {
        self.0.iter().map(|(key, value)| (key, value))
    }

    pub fn keys(&self) -> impl Iterator<Item = &K> {
        self.0.iter().map(|(key, _)| key)
    }

    pub fn entry(&mut self, key: K) -> Entry<'_, K, V> {
        Entry { place: self.search(&key), map: self, key }
    }
}

pub struct Entry<'a, K, V> {
    map: &'a mut HashMap<K, V>,
    key: K,
    place: Result<usize, usize>,
}

impl<'a, K, V> Entry<'a, K, V> {
    pub fn and_modify(self, modify: impl FnOnce(&mut V)) -> Self {
        if let Ok(index) = self.place {
            modify(&mut self.map.0[index].1);
        }
        self
    }

    pub fn or_insert_with(self, make: impl FnOnce() -> V) -> &'a mut V {
        let (Ok(index) | Err(index)) = self.place;
        if self.place.is_err() {
            self.map.0.insert(index, (self.key, make()));
        }
        &mut self.map.0[index].1
    }

    pub fn or_insert(self, value: V) -> &'a mut V {
        self.or_insert_with(|| value)
    }

    pub fn or_default(self) -> &'a mut V
    where
        V: Default,
    {
        self.or_insert_with(V::default)
    }
}

impl<K: Ord, V> Index<&K> for HashMap<K, V> {
    type Output = V;

    fn index(&self, key: &K) -> &V {
        &self.0[self.search(key).unwrap_or(usize::MAX)].1
    }
}

impl<K: Ord, V> Extend<(K, V)> for HashMap<K, V> {
    fn extend<I: IntoIterator<Item = (K, V)>>(&mut self, pairs: I) {
        pairs.into_iter().for_each(|(key, value)| _ = self.insert(key, value));
    }
}

impl<K: Ord, V> FromIterator<(K, V)> for HashMap<K, V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(pairs: I) -> Self {
        let mut map = Self::default();
        map.extend(pairs);
        map
    }
}
