//! Hashes users' passwords with Argon2id, and limits how many can be tried.

use std::net::IpAddr;
use std::time::Duration;

use argon2::password_hash::SaltString;
use argon2::{Argon2, PasswordHash, PasswordHasher, PasswordVerifier};
use secrecy::ExposeSecret;
use tokio::sync::Semaphore;

use super::allowance::Allowance;
use crate::connections::api::Password;
use crate::error::{ApiError, Result};
use crate::failed::aside;

const LETTERS: std::ops::RangeInclusive<usize> = 10..=256;
const WINDOW: Duration = Duration::from_secs(15 * 60);

pub(super) struct Checker {
    /// Each hash takes 19 MiB and a core.
    turns: Semaphore,
    /// The tightest limit is for a name at one address, so that a stranger elsewhere cannot easily lock its user out.
    by_pair: Allowance,
    by_address: Allowance,
    by_name: Allowance,
}

impl Default for Checker {
    fn default() -> Self {
        let [by_pair, by_address, by_name] = [5, 30, 100].map(|most| Allowance::new(most, WINDOW));
        Self { turns: Semaphore::new(2), by_pair, by_address, by_name }
    }
}

impl Checker {
    pub async fn hash(&self, password: Password) -> Result<String> {
        if !LETTERS.contains(&password.0.expose_secret().chars().count()) {
            return Err(ApiError::invalid_request(format!(
                "a password has {} to {} characters",
                LETTERS.start(),
                LETTERS.end()
            )));
        }
        let _turn = self.turns.acquire().await.map_err(ApiError::internal)?;
        aside(move || hash(&password)).await?.map_err(ApiError::internal)
    }

    /// With no hash it takes just as long, so that the time does not tell which users exist.
    pub async fn check(
        &self,
        name: &str,
        address: Option<IpAddr>,
        password: Password,
        known: Option<String>,
    ) -> Result<bool> {
        let (name, address) = (name.to_lowercase(), address.map(Allowance::network).unwrap_or_default());
        let limits = [(&self.by_pair, format!("{name} {address}")), (&self.by_address, address), (&self.by_name, name)];
        // Those that wait do not count, or a whole team could not sign in at once.
        let _turn = self.turns.acquire().await.map_err(ApiError::internal)?;
        // An attempt counts before it is made, or many could be made at once.
        for (index, (limit, key)) in limits.iter().enumerate() {
            if let Err(wait) = limit.take(key) {
                limits[..index].iter().for_each(|(limit, key)| limit.give_back(key));
                return Err(ApiError::too_many("Too many wrong passwords have been tried", wait));
            }
        }
        let is_right = aside(move || match known.as_deref().map(PasswordHash::new) {
            Some(Ok(known)) => Argon2::default().verify_password(password.0.expose_secret().as_bytes(), &known).is_ok(),
            _ => std::hint::black_box(hash(&password)).is_ok_and(|_| false),
        });
        let is_right = is_right.await?;
        limits.iter().filter(|_| is_right).for_each(|(limit, key)| limit.give_back(key));
        Ok(is_right)
    }

    /// For a user who has been given a new password.
    pub fn forgive(&self, name: &str) {
        let name = name.to_lowercase();
        self.by_name.forget(|key| key == name);
        self.by_pair.forget(|key| key.rsplit_once(' ').is_some_and(|(key, _)| key == name));
    }
}

fn hash(password: &Password) -> argon2::password_hash::Result<String> {
    let salt = SaltString::encode_b64(uuid::Uuid::new_v4().as_bytes())?;
    Ok(Argon2::default().hash_password(password.0.expose_secret().as_bytes(), &salt)?.to_string())
}
