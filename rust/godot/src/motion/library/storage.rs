//! A library's bake: stored as bytes, and ready to play with the present weights.

use crate::host::Watch;
use godot::prelude::*;
use mien_motion::bake::in_parallel;
use mien_motion::data::Database;
use mien_motion::features::Weight;
use mien_motion::library::Library;
use mien_motion::store::FormatError;
use mien_motion::trial;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

/// The bytes of a library that is local to a scene, which the engine copies into each instance.
struct Loan {
    /// The copies share the original's memory, so its address tells that they are unchanged.
    address: usize,
    library: Arc<Library>,
}

static LOANS: Mutex<Vec<Weak<Loan>>> = Mutex::new(Vec::new());

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Default)]
struct Cache {
    /// Raised by a new bake and by any change of weight. Characters follow it.
    watch: Watch,
    library: Option<Arc<Library>>,
    lent: Option<(PackedByteArray, Arc<Loan>)>,
}

#[derive(Default)]
pub struct Storage {
    pub database: Option<Arc<Database>>,
    /// A bake that could not be read. It is kept, so that saving loses nothing.
    unreadable: PackedByteArray,
    cache: Mutex<Cache>,
}

impl Storage {
    pub fn is_unreadable(&self) -> bool {
        self.database.is_none() && !self.unreadable.is_empty()
    }

    pub fn watch(&self) -> Watch {
        lock(&self.cache).watch.follower()
    }

    pub fn note_change(&self) {
        lock(&self.cache).watch.raise();
    }

    /// `library` is the database made ready to play, if that has been done.
    pub fn replace(&mut self, database: Option<Arc<Database>>, library: Option<Arc<Library>>) {
        (self.database, self.unreadable) = (database, PackedByteArray::new());
        let mut cache = lock(&self.cache);
        (cache.library, cache.lent) = (library, None);
        cache.watch.raise();
    }

    /// The bake, with the weights that `read_weights` gives. It is asked only after a change.
    pub fn runtime(
        &self,
        read_weights: impl FnOnce(&Database, &Watch) -> Vec<Weight>,
    ) -> Option<Arc<Library>> {
        let (database, mut cache) = (self.database.clone()?, lock(&self.cache));
        if cache.watch.lower() {
            let weights = read_weights(&database, &cache.watch);
            let kept = cache.library.take().filter(|library| library.weights == weights);
            cache.library =
                kept.or_else(|| Some(Arc::new(in_parallel(|| Library::new(database, &weights)))));
        }
        cache.library.clone()
    }

    /// With `is_lent`, a library that loads these very bytes shares this one's bake.
    pub fn to_bytes(&self, is_lent: bool) -> PackedByteArray {
        let Some(database) = &self.database else { return self.unreadable.clone() };
        let cache = &mut *lock(&self.cache);
        let Some(library) = cache.library.clone().filter(|_| is_lent) else {
            cache.lent = None;
            return database.to_bytes().into();
        };
        let lend = || {
            let bytes = PackedByteArray::from(database.to_bytes());
            let loan = Arc::new(Loan { address: bytes.as_slice().as_ptr().addr(), library });
            let mut loans = lock(&LOANS);
            loans.retain(|loan| loan.strong_count() > 0);
            loans.push(Arc::downgrade(&loan));
            (bytes, loan)
        };
        cache.lent.get_or_insert_with(lend).0.clone()
    }

    /// Bytes that cannot be read leave the bake as it was.
    pub fn load(&mut self, bytes: PackedByteArray) -> Result<(), FormatError> {
        let address = bytes.as_slice().as_ptr().addr();
        let loan =
            lock(&LOANS).iter().filter_map(Weak::upgrade).find(|loan| loan.address == address);
        if let Some(loan) = loan {
            self.replace(Some(loan.library.database.clone()), Some(loan.library.clone()));
            lock(&self.cache).lent = Some((bytes, loan));
            return Ok(());
        }
        let read = (!bytes.is_empty()).then(|| Database::from_bytes(bytes.as_slice())).transpose();
        match read.inspect_err(|_| self.unreadable = bytes.clone())? {
            // A bake from before there were trials has one now, so that every report has a verdict.
            Some(database) if database.report.trial.is_none() => {
                let library = in_parallel(|| trial::conclude(database, Default::default(), |_| ()));
                self.replace(Some(library.database.clone()), Some(Arc::new(library)));
            }
            database => self.replace(database.map(Arc::new), None),
        }
        Ok(())
    }
}
