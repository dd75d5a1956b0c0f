//! Gives each distinct key a small, stable number for as long as anything uses it.

use std::{collections::HashMap, hash::Hash};

use crate::scene::vacancies::{Vacancies, cut_short};

pub struct Entry<K, V> {
    pub key: K,
    pub users: u32,
    pub value: V,
}

pub struct Interned<K, V> {
    numbers: HashMap<K, u32>,
    entries: Vec<Entry<K, V>>,
    free: Vacancies,
}

impl<K, V> Default for Interned<K, V> {
    fn default() -> Self {
        Self { numbers: HashMap::new(), entries: Vec::new(), free: Vacancies::default() }
    }
}

impl<K: Copy + Eq + Hash, V: Default> Interned<K, V> {
    /// A new key starts with a default value.
    pub fn acquire(&mut self, key: K) -> u32 {
        let number = *self.numbers.entry(key).or_insert_with(|| {
            let entry = Entry { key, users: 0, value: V::default() };
            let number = self.free.take(self.entries.len() as u32);
            match self.entries.get_mut(number as usize) {
                Some(vacant) => *vacant = entry,
                None => self.entries.push(entry),
            }
            number
        });
        self[number].users += 1;
        number
    }

    /// Says whether that was its last user.
    pub fn release(&mut self, number: u32) -> bool {
        let entry = &mut self.entries[number as usize];
        entry.users -= 1;
        if entry.users > 0 {
            return false;
        }
        entry.value = V::default();
        self.numbers.remove(&entry.key);
        self.free.give(number);
        cut_short(&mut self.entries, |entry| entry.users == 0);
        true
    }

    /// One more than the highest number in use.
    pub fn end(&self) -> u32 {
        self.entries.len() as u32
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (u32, &mut Entry<K, V>)> {
        (0..).zip(&mut self.entries).filter(|(_, entry)| entry.users > 0)
    }
}

impl<K, V> std::ops::Index<u32> for Interned<K, V> {
    type Output = Entry<K, V>;

    fn index(&self, number: u32) -> &Entry<K, V> {
        &self.entries[number as usize]
    }
}

impl<K, V> std::ops::IndexMut<u32> for Interned<K, V> {
    fn index_mut(&mut self, number: u32) -> &mut Entry<K, V> {
        &mut self.entries[number as usize]
    }
}
