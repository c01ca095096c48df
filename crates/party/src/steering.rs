//! Moves a party's connections to the server that the manifest gives it, and off nodes that are being retired.

use harebell_model::manifest::Steering;

use crate::link::{Broker, Link};

pub(crate) async fn steer(broker: &Broker, steering: &Steering) {
    let leaving = broker.known(&steering.leaving.values().flatten().cloned().collect::<Vec<_>>());
    let home = broker.process.as_ref().and_then(|id| steering.homes.get(id));
    let (home, mut staying) = (broker.known(home.cloned().as_slice()), broker.servers());
    staying.retain(|server| !leaving.contains(server));
    // So that a fleet does not all go to the same one.
    fastrand::shuffle(&mut staying);
    let is_on_leaving = |link: &Link| link.open().is_some_and(|amqp| leaving.contains(amqp.server()));

    let work = async |link: &Link| {
        link.shun(&leaving);
        let outcome = link.move_to(&home).await;
        if is_on_leaving(link) { link.move_to(&staying).await } else { outcome }
    };
    // Only a node with a replica serves the manifest, so this link shuns none.
    let reading = async {
        let mut readers = broker.known(&steering.readers);
        if home.iter().any(|server| readers.contains(server)) {
            readers.clone_from(&home);
        } else if home.is_empty() && !is_on_leaving(&broker.manifest) {
            readers.clear();
        }
        broker.manifest.move_to(&readers).await
    };
    let (sending, receiving, reading) = tokio::join!(work(&broker.sending), work(&broker.receiving), reading);
    broker.release_couriers();
    if let Err(error) = sending.and(receiving).and(reading) {
        tracing::warn!(%error, "cannot move to the server that the manifest asks for");
    }
}
