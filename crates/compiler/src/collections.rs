//! The lists, the maps and the sort that the compiler uses. On a microcontroller each gives up some speed for much less
//! code and heap.

engine::if_small!({
    mod small;
    pub use small::{Arena, Few, HashMap, Hashing, Latest};
} else {
    /// A list that seldom has more than `N` items. A large function has so many that they would scatter over the heap.
    pub type Few<T, const N: usize = 4> = smallvec::SmallVec<[T; N]>;
    pub type Arena<T> = alloc::vec::Vec<T>;
    pub type Hashing = hashbrown::DefaultHashBuilder;
    pub type HashMap<K, V> = hashbrown::HashMap<K, V, Hashing>;

    /// The latest of each kind of item, by a hash that its user computes.
    pub struct Latest<T>(hashbrown::HashTable<T>);

    impl<T: Copy + PartialEq> Latest<T> {
        pub fn with_capacity(count: usize) -> Self {
            Self(hashbrown::HashTable::with_capacity(count))
        }

        #[inline]
        pub fn find(&self, hash: u64, is_wanted: impl Fn(&T) -> bool) -> Option<T> {
            self.0.find(hash, is_wanted).copied()
        }

        /// `earlier` is what [`find`](Self::find) gave for its kind.
        #[inline]
        pub fn insert(&mut self, hash: u64, item: T, earlier: Option<T>, hash_of: impl Fn(&T) -> u64) {
            match earlier.and_then(|earlier| self.0.find_mut(hash, |&other| other == earlier)) {
                Some(place) => *place = item,
                None => _ = self.0.insert_unique(hash, item, hash_of),
            }
        }
    }
});

/// A set of numbers. Each type of map costs flash, so it uses the commonest.
#[derive(Default)]
pub struct Numbers(HashMap<u32, u32>);

impl Numbers {
    /// Whether the number is new.
    pub fn insert(&mut self, number: u32) -> bool {
        self.0.insert(number, 0).is_none()
    }

    pub fn contains(&self, number: u32) -> bool {
        self.0.contains_key(&number)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// Items that are equal may end in any order.
pub fn sort<T: Ord + Copy>(items: &mut [T]) {
    sort_by_key(items, |&item| item);
}

/// Items with equal keys may end in any order.
pub fn sort_by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    if engine::SMALL { heap_sort(items, key) } else { items.sort_unstable_by_key(key) }
}

/// The standard sort takes up to 4 KiB of flash for each type.
fn heap_sort<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    let len = items.len();
    // The steps from `len` up build the heap, and the others each move its top to the end.
    for step in (0..len + len / 2).rev() {
        let (mut node, end) = if step >= len { (step - len, len) } else { (0, step) };
        if step < len {
            items.swap(0, step);
        }
        while 2 * node + 1 < end {
            let mut child = 2 * node + 1;
            child += usize::from(child + 1 < end && key(&items[child]) < key(&items[child + 1]));
            if key(&items[node]) >= key(&items[child]) {
                break;
            }
            items.swap(node, child);
            node = child;
        }
    }
}

#[cfg(test)]
mod tests {
    use alloc::vec::Vec;

    #[test]
    fn the_heap_sort_agrees_with_the_standard_one() {
        for len in 0..70u32 {
            let mut items: Vec<u32> = (0..len).map(|i| (i + len).wrapping_mul(2_654_435_761) % 37).collect();
            let mut expected = items.clone();
            expected.sort_unstable();
            super::heap_sort(&mut items, |&item| item);
            assert_eq!(items, expected);
        }
    }
}
