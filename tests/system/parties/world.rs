//! A small solution on each transport, and handlers that a test can watch and hold.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use harebell_party::{Failure, Incoming, Memory, Options, Party};
use harebell_tests::{Amqp, Cli, Server, Tap, Vhost, eventually};
use serde_json::{Value, json};
use tokio::sync::Semaphore;

use crate::depot::{items, named, text};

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
        let list = async || {
            self.cli.ok(&["failed", "collect", "--until-empty"]).await;
            self.cli.json(&["failed", "list", "--oldest-first"]).await
        };
        listed(count, list).await
    }
}

/// The design with every topic in memory.
pub fn in_memory(transport: &str) -> String {
    let transport = ["kind = 'memory'", transport].join(if transport.is_empty() { "" } else { ", " });
    design(&transport).replace("Parcels = {}", "Parcels.transport.kind = 'memory'") + "groups.Test = {}\n"
}

/// That design in a running service. Its parties connect through the tap.
pub struct Office {
    pub cli: Cli,
    pub server: Server,
    pub tap: Tap,
}

impl Office {
    pub async fn open(transport: &str) -> Self {
        let cli = Cli::fresh();
        cli.import(&in_memory(transport)).await;
        let server = Server::start(&cli);
        let tap = Tap::blind_before(server.origin.rsplit(':').next().unwrap().parse().unwrap()).await;
        Self { cli, server, tap }
    }

    pub fn url(&self) -> String {
        format!("ws://:{}@127.0.0.1:{}", self.server.token, self.tap.port)
    }

    pub async fn party(&self, name: &str) -> Party {
        options().connect(&self.url(), INSTANCE, name).await.unwrap()
    }

    pub async fn wait_for_waiting(&self, count: usize) {
        self.server.until("queues.list", json!({}), |it| named(&it["queues"], QUEUE)["ready"] == count).await;
    }
}

async fn listed(count: usize, list: impl AsyncFn() -> Value) -> Vec<Failed> {
    let enough = async || Some(list().await["messages"].take()).filter(|rows| items(rows).len() >= count);
    let rows = eventually("the failed messages", enough).await;
    let failed = items(&rows).iter().map(|row| Failed {
        summary: summary(row["party"].as_str(), text(&row["reason"]), text(&row["routing_key"]), text(&row["preview"])),
        error: row["error"].as_str().unwrap_or_default().into(),
        attempts: row["attempts"].as_u64().unwrap_or(1) as u32,
    });
    failed.collect()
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
    Service,
}

pub enum World {
    RabbitMq(Box<Post>),
    Memory(Memory),
    Service(Box<Office>),
}

impl World {
    pub async fn new(on: Transport, transport: &str) -> Self {
        match on {
            Transport::RabbitMq => Self::RabbitMq(Post::deployed(transport).await.into()),
            Transport::Memory => Self::Memory(Memory::new(&design(transport)).unwrap()),
            Transport::Service => Self::Service(Office::open(transport).await.into()),
        }
    }

    pub async fn party(&self, name: &str) -> Party {
        match self {
            Self::RabbitMq(post) => post.party(name).await,
            Self::Memory(memory) => memory.party_with(name, options()).unwrap(),
            Self::Service(office) => office.party(name).await,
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
            Self::Service(office) => {
                return listed(count, async || office.cli.json(&["failed", "list", "--oldest-first"]).await).await;
            }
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
            Self::Service(office) => office.wait_for_waiting(count).await,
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
