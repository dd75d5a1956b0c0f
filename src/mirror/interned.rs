//! Gives each distinct key a small, stable number for as long as anything uses it.

use std::{collections::HashMap, hash::Hash};

pub struct Entry<K, V> {
    pub key: K,
    pub users: u32,
    pub value: V,
}

pub struct Interned<K, V> {
    numbers: HashMap<K, u32>,
    entries: Vec<Entry<K, V>>,
    free: Vec<u32>,
}

impl<K, V> Default for Interned<K, V> {
    fn default() -> Self {
        Self { numbers: HashMap::new(), entries: Vec::new(), free: Vec::new() }
    }
}

impl<K: Copy + Eq + Hash, V: Default> Interned<K, V> {
    /// A new key starts with a default value.
    pub fn acquire(&mut self, key: K) -> u32 {
        let number = *self.numbers.entry(key).or_insert_with(|| {
            let (entry, number) = (Entry { key, users: 0, value: V::default() }, self.free.pop());
            match number {
                Some(number) => self.entries[number as usize] = entry,
                None => self.entries.push(entry),
            }
            number.unwrap_or(self.entries.len() as u32 - 1)
        });
        self[number].users += 1;
        number
    }

    /// Says whether that was its last user.
    pub fn release(&mut self, number: u32) -> bool {
        let entry = &mut self.entries[number as usize];
        entry.users -= 1;
        if entry.users == 0 {
            entry.value = V::default();
            self.numbers.remove(&entry.key);
            self.free.push(number);
        }
        entry.users == 0
    }

    pub fn span(&self) -> u32 {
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
