//! A small solution on either transport, and handlers that a test can watch and hold.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use harebell_party::{Failure, Incoming, Memory, Options, Party};
use harebell_tests::{Amqp, Cli, Tap, Vhost, eventually};
use tokio::sync::Semaphore;

use crate::depot::{items, text};

pub const INSTANCE: &str = "Harebell.Post";
pub const LETTERS: &str = "Harebell.Post.Letters";
pub const QUEUE: &str = "Harebell.Post.Letters.Reader";

pub fn design(transport: &str) -> String {
    format!(
        "name = 'Post'
topics.Letters = {{ subtopics = ['Local', 'Abroad', 'Astray'], transport = {{ {transport} }} }}
topics.Parcels = {{}}
conditions.Heavy = {{ json = '$.grams', op = '>', value = 100 }}
parties.Writer.send = ['Letters.Local', 'Letters.Astray', {{ topic = 'Letters.Abroad', when = {{ header = 'stamp', op = 'exists' }} }}]
parties.Reader.receive = ['Letters.Local', 'Letters.Abroad']
parties.Scales.receive = [{{ topic = 'Letters.Local', when = 'Heavy' }}, 'Letters.Abroad']
"
    )
}

/// The design, deployed to a vhost of its own. Its parties connect through the tap.
pub struct Post {
    pub vhost: Vhost,
    pub cli: Cli,
    pub amqp: Amqp,
    pub tap: Tap,
}

impl Post {
    pub async fn deployed(transport: &str) -> Self {
        let vhost = Vhost::create().await;
        let (cli, amqp, tap) = (Cli::for_vhost(&vhost), vhost.amqp().await, Tap::before(vhost.ports.amqp).await);
        let post = Self { vhost, cli, amqp, tap };
        post.deploy(&design(transport)).await;
        post
    }

    pub async fn deploy(&self, design: &str) {
        self.cli.import(&format!("{design}{}", self.vhost.group("Test"))).await;
        self.cli.ok(&["deploy", "--yes"]).await;
    }

    pub fn url(&self) -> String {
        self.vhost.url(&[self.tap.port])
    }

    pub async fn party(&self, name: &str) -> Party {
        options().connect(&self.url(), INSTANCE, name).await.unwrap()
    }

    pub async fn failed(&self, count: usize) -> Vec<Failed> {
        let rows = eventually("the failed messages", async || {
            self.cli.ok(&["failed", "collect", "--until-empty"]).await;
            let rows = self.cli.json(&["failed", "list", "--oldest-first"]).await["messages"].take();
            (items(&rows).len() >= count).then_some(rows)
        });
        let rows = rows.await;
        let failed = items(&rows).iter().map(|row| Failed {
            summary: summary(
                row["party"].as_str(),
                text(&row["reason"]),
                text(&row["routing_key"]),
                text(&row["preview"]),
            ),
            error: row["error"].as_str().unwrap_or_default().into(),
            attempts: row["attempts"].as_u64().unwrap_or(1) as u32,
        });
        failed.collect()
    }
}

fn options() -> Options {
    Options::default().grace(Duration::from_millis(300))
}

#[derive(Debug)]
pub struct Failed {
    /// Party, reason, topic and body.
    pub summary: String,
    pub error: String,
    pub attempts: u32,
}

fn summary(party: Option<&str>, reason: &str, topic: &str, body: &str) -> String {
    format!("{} {reason} {topic} {body}", party.unwrap_or("-"))
}

#[derive(Clone, Copy)]
pub enum Transport {
    RabbitMq,
    Memory,
}

pub enum World {
    RabbitMq(Box<Post>),
    Memory(Memory),
}

impl World {
    pub async fn new(on: Transport, transport: &str) -> Self {
        match on {
            Transport::RabbitMq => Self::RabbitMq(Post::deployed(transport).await.into()),
            Transport::Memory => Self::Memory(Memory::new(&design(transport)).unwrap()),
        }
    }

    pub async fn party(&self, name: &str) -> Party {
        match self {
            Self::RabbitMq(post) => post.party(name).await,
            Self::Memory(memory) => memory.party_with(name, options()).unwrap(),
        }
    }

    pub async fn post(&self, bodies: &[&str]) {
        let writer = self.party("Writer").await;
        for body in bodies {
            writer.send("Letters.Local", *body).await.unwrap();
        }
    }

    /// All of them, once there are at least so many.
    pub async fn failed(&self, count: usize) -> Vec<Failed> {
        let memory = match self {
            Self::RabbitMq(post) => return post.failed(count).await,
            Self::Memory(memory) => memory,
        };
        let failed = eventually("the failed messages", async || Some(memory.failed()).filter(|all| all.len() >= count));
        let failed = failed.await.into_iter().map(|it| Failed {
            summary: summary(it.party.as_deref(), &it.reason, it.message.topic(), it.message.text().unwrap()),
            error: it.error.unwrap_or_default(),
            attempts: it.message.attempt(),
        });
        failed.collect()
    }

    pub async fn failures(&self, count: usize) -> Vec<String> {
        let mut summaries: Vec<_> = self.failed(count).await.into_iter().map(|it| it.summary).collect();
        summaries.sort();
        summaries
    }

    /// Waits until so many are ready for the reader.
    pub async fn wait_for_waiting(&self, count: usize) {
        match self {
            Self::RabbitMq(post) => post.amqp.wait_for_ready(QUEUE, count as u32).await,
            Self::Memory(memory) => {
                eventually("the queue", async || (memory.waiting("Reader") == count).then_some(())).await
            }
        }
    }
}

/// A handler that does as the body says. `hold` waits for `release`, `fail` fails each time, and `fail once` the first.
#[derive(Clone)]
pub struct Desk {
    seen: Arc<Mutex<Vec<Incoming>>>,
    gate: Arc<Semaphore>,
}

impl Desk {
    pub async fn of(party: &Party) -> Self {
        let desk = Self { seen: Arc::default(), gate: Semaphore::new(0).into() };
        let handler = desk.clone();
        party.receive(move |message| handler.clone().handle(message)).await.unwrap();
        desk
    }

    async fn handle(self, message: Incoming) -> Result<(), Failure> {
        self.seen.lock().unwrap().push(message.clone());
        match message.text()? {
            "hold" => self.gate.acquire().await?.forget(),
            "fail" => Err(Smudge(std::io::Error::other("the ink ran")))?,
            "fail once" if message.attempt() == 1 => Err("not yet")?,
            "hopeless" => Err(Failure::permanent("no use"))?,
            "panic" => panic!("torn in two"),
            _ => {}
        }
        Ok(())
    }

    pub fn release(&self, count: usize) {
        self.gate.add_permits(count);
    }

    /// All that it has seen, once that is at least so many.
    pub async fn messages(&self, count: usize) -> Vec<Incoming> {
        let probe =
            async || Some(self.seen.lock().unwrap()).filter(|seen| seen.len() >= count).map(|seen| seen.clone());
        eventually(&format!("{count} messages at the handler"), probe).await
    }

    pub async fn bodies(&self, count: usize) -> Vec<String> {
        self.messages(count).await.iter().map(|message| message.text().unwrap().into()).collect()
    }
}

#[derive(Debug)]
struct Smudge(std::io::Error);

impl std::fmt::Display for Smudge {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "cannot read the letter")
    }
}

impl std::error::Error for Smudge {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(&self.0)
    }
}

pub async fn until(party: &Party, what: &str, holds: impl Fn(&harebell_party::Status) -> bool) {
    eventually(what, async || holds(&party.status()).then_some(())).await;
}
