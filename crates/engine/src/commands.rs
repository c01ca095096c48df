//! The command table. A command is written here once, and gets its dispatch and its TypeScript types from that.
//!
//! A row has a name, the roles that it needs and the [`Place`] where it needs them, a request, a response and a handler.

use serde_json::Value;
use serde_json::value::RawValue;

use crate::access::place::{Place, place};
use crate::api::*;
use crate::dispatch::{Context, Request};
use crate::typescript::Declarations;
use crate::{
    Caller, Engine, access, alerts, audit, cluster, connections, demo, deploy, design, estate, failed, jobs, monitor,
    parties, routing,
};

macro_rules! commands {
    ($($name:literal, $($role:ident)&+ in $place:ident, $request:ty => $response:ty, $handler:path;)+) => {
        $(impl Request for $request {
            const NAME: &str = $name;
            const ROLES: &[Role] = &[$(Role::$role),+];
            type Response = $response;

            fn place(&mut self) -> Place<'_> {
                place!($place, self)
            }

            fn handle(self, context: &Context) -> impl Future<Output = Result<$response, ApiError>> + Send {
                $handler(context, self)
            }
        })+

        impl Engine {
            /// Runs a command by its name, from JSON to JSON.
            pub async fn call(&self, caller: &Caller, command: &str, request: Value) -> Result<Box<RawValue>, ApiError> {
                match command {
                    $($name => self.run_json::<$request>(caller, request).await,)+
                    _ => Err(ApiError::new(ErrorCode::UnknownCommand, format!("There is no command {command:?}"))
                        .hint(format!("The commands are {}.", [$($name),+].join(", ")))),
                }
            }
        }

        pub(crate) fn declare(declarations: &mut Declarations) {
            $(declarations.command::<$request, $response>($name, stringify!($place));)+
        }
    };
}

commands! {
    "solution.list",      Viewer in account,        ListSolutions => Solutions,        design::solutions::list;
    "solution.create",    Designer in service,      CreateSolution => DesignView,      design::solutions::create;
    "solution.connect",   Administrator in service, Connect => DesignView,             design::solutions::connect;
    "solution.duplicate", Designer in service,      DuplicateSolution => DesignView,   design::solutions::duplicate;
    "solution.delete",    Administrator in solution, DeleteSolution => Done,            design::solutions::delete;
    "solution.undelete",  Designer in service,      UndeleteSolution => DesignView,    design::solutions::undelete;
    "solution.import",    Designer in anywhere,     Import => ImportReport,            design::files::import;
    "solution.export",    Viewer in part,           Export => SolutionFile,            design::files::export;
    "solution.check",     Viewer in anywhere,       Check => FileReport,               design::files::check;
    "design.get",         Viewer in part,           GetDesign => DesignView,           design::editing::get;
    "design.edit",        Designer in part,         EditDesign => DesignView,          design::editing::edit;
    "design.restore",     Designer in part,         Restore => DesignView,             design::history::restore;
    "design.history",     Viewer in part,           GetHistory => History,             design::history::list;
    "design.compare",     Viewer in part,           Compare => Changes,                design::history::compare;
    "design.transport",   Viewer in part,           GetTransport => TransportForm,     design::forms::transport;
    "design.patterns",    Viewer in part,           SuggestPatterns => Patterns,       design::forms::patterns;
    "design.cover",       Viewer in part,           CoverPattern => Cover,             design::forms::cover;
    "design.objects",     Viewer in part,           ListObjects => Objects,            design::forms::objects;
    "layout.get",         Viewer in part,           GetLayout => Layout,               design::layout::get;
    "layout.set",         Designer in solution,     SetLayout => Layout,               design::layout::set;
    "estate.explore",     Viewer in listing,        Explore => Explored,               estate::explore;
    "estate.adopt",       Designer in whole,        Adopt => Adopted,                  estate::adopt;
    "plain.draw",         Viewer in group,          DrawObjects => ObjectGraph,        estate::draw;
    "plain.trace",        Viewer in group,          Trace => Journey,                  estate::trace;
    "plain.form",         Viewer in anywhere,       GetObjectForm => ObjectForm,       estate::form;
    "condition.form",     Viewer in anywhere,       GetConditionForm => ConditionForm, routing::condition_form;
    "condition.parse",    Viewer in anywhere,       ParseCondition => Condition,       routing::parse_condition;
    "condition.try",      Viewer in anywhere,       TryCondition => ConditionRows,     routing::try_condition;
    "route.simulate",     Viewer in part,           Simulate => Routing,               routing::simulate;
    "route.tests",        Viewer in part,           RunTests => TestResults,           routing::run_tests;
    "group.test",         Administrator in service, TestConnection => ConnectionChecks, connections::checks::test;
    "group.problems",     Viewer in listing,        GetProblems => Checked,            deploy::planning::problems;
    "group.defaults",     Viewer in anywhere,       GroupDefaults => GroupSettings,    design::forms::group_defaults;
    "group.status",       Viewer in group,          GetStatus => BrokerStatus,         monitor::views::status;
    "group.password",     Administrator in group,   SetPassword => PasswordKept,       connections::passwords::set;
    "deploy.plan",        Viewer in listing,        MakePlan => PlanView,              deploy::planning::plan;
    "deploy.apply",       Deployer in plan,         Apply => Deployment,               deploy::applying::apply;
    "deploy.history",     Viewer in part,           ListDeployments => Deployments,    deploy::history::list;
    "deploy.show",        Viewer in part,           ShowDeployment => PastDeployment,  deploy::history::show;
    "deploy.running",     Viewer in listing,        GetRunning => Running,             deploy::running::running;
    "deploy.compare",     Viewer in groups,         CompareGroups => GroupComparison,  deploy::running::compare;
    "cluster.plan",       Viewer in listing,        PlanCluster => ClusterView,        cluster::planning::plan;
    "cluster.apply",      Deployer in plan,         ApplyCluster => ClusterChange,     cluster::applying::apply;
    "vhost.offer",        Viewer in listing,        GetVhost => VhostOffer,            connections::vhost::offer;
    "vhost.create",       Deployer in group,        CreateVhost => Done,               connections::vhost::create;
    "queues.list",        Viewer in group,          ListQueues => Queues,              monitor::views::queues;
    "queues.trends",      Viewer in group,          GetTrends => Trends,               monitor::views::trends;
    "queues.show",        Viewer in group,          ShowQueue => QueueDetail,          monitor::views::queue;
    "queues.purge",       Operator in group,        Purge => Purged,                   monitor::actions::purge;
    "exchanges.list",     Viewer in group,          ListExchanges => Exchanges,        monitor::health::exchanges;
    "monitor.overview",   Viewer in group,          GetOverview => Overview,           monitor::views::overview;
    "monitor.refresh",    Viewer in group,          Refresh => Done,                   monitor::views::refresh;
    "monitor.state",      Viewer in group,          GetMonitoring => Monitoring,       monitor::background::get;
    "monitor.switch",     Operator in group,        SetMonitoring => Monitoring,       monitor::background::switch;
    "monitor.metrics",    Viewer in anywhere,       ListMetrics => Metrics,            monitor::charts::metrics;
    "monitor.series",     Viewer in group,          GetSeries => Series,               monitor::charts::series;
    "monitor.log",        Operator in group,        TailLog => BrokerLog,              monitor::log::tail;
    "dashboard.get",      Viewer in group,          GetDashboard => Dashboard,         monitor::charts::dashboard;
    "dashboard.pin",      Operator in group,        PinChart => Dashboard,             monitor::charts::pin;
    "health.get",         Viewer in group,          GetHealth => Health,               monitor::health::get;
    "health.endpoint",    Viewer in group,          ShowEndpoint => EndpointDetail,    monitor::health::endpoint;
    "health.events",      Viewer in group,          ListEvents => HealthEvents,        monitor::health::events;
    "health.restart",     Operator in group,        Restart => Restarted,              monitor::actions::restart;
    "alerts.list",        Viewer in group,          ListAlerts => Alerts,              alerts::list;
    "alerts.history",     Viewer in group,          ListActivations => Activations,    alerts::history;
    "alerts.acknowledge", Operator in group,        Acknowledge => Acknowledged,       alerts::acknowledge;
    "alerts.snooze",      Operator in group,        SnoozeAlert => Snoozes,            alerts::snooze;
    "alerts.report",      Viewer in group,          GetAlertReport => AlertReport,     alerts::report;
    "alerts.form",        Viewer in anywhere,       GetAlertForm => AlertForm,         alerts::forms::form;
    "alerts.try",         Viewer in group,          TryRule => RuleTrial,              alerts::forms::try_rule;
    "alerts.mine",        Viewer in group,          GetMyAlerts => MyAlerts,           alerts::personal::get;
    "alerts.subscribe",   Viewer in group,          Subscribe => MyAlerts,             alerts::personal::subscribe;
    "alerts.keep_private", Viewer in group,          KeepPrivateRule => MyAlerts,       alerts::personal::keep;
    "alerts.drop_private", Viewer in group,          DropPrivateRule => MyAlerts,       alerts::personal::drop_rule;
    "channel.check",      Administrator in service, CheckChannel => ChannelCheck,      alerts::forms::check_channel;
    "channel.secret",     Administrator in service, SetSecret => PasswordKept,         alerts::secrets::set;
    "channel.test",       Administrator in service, TestChannel => Done,               alerts::forms::test_channel;
    "delivery.list",      Viewer in group,          ListDeliveries => Deliveries,      alerts::outbox::list;
    "delivery.retry",     Operator in group,        RetryDelivery => Done,             alerts::outbox::retry;
    "failed.sources",     Viewer in listing,        ListSources => Sources,            failed::intake::sources::list;
    "failed.peek",        Operator & Reader in group, Peek => Peeked,                    failed::intake::peek::peek;
    "failed.collect",     Operator in group,        Collect => Collected,              failed::intake::collect::collect;
    "failed.collecting",  Operator in group,        SetCollecting => Done,             failed::intake::collectors::switch;
    "failed.summary",     Viewer in group,          Summarise => FailedSummary,        failed::browse::summarise;
    "failed.list",        Viewer in search,         ListFailed => FailedPage,          failed::browse::list;
    "failed.groups",      Viewer in search,         GroupFailed => FailedGroups,       failed::browse::groups;
    "failed.chart",       Viewer in search,         ChartFailed => Timeline,           failed::browse::chart;
    "failed.index",       Operator in anywhere,     IndexFailed => Indexed,            failed::index::catch_up;
    "failed.show",        Reader in message,        ShowFailed => FailedMessage,       failed::message::show;
    "failed.edit",        Operator & Reader in message, EditFailed => FailedMessage,       failed::message::edit;
    "failed.note",        Operator in message,      NoteFailed => Done,                failed::message::note;
    "failed.preview",     Operator in preview,      PreviewResubmit => ResubmitPreview, failed::resubmit::preview;
    "failed.resubmit",    Operator in sending,      Resubmit => Resubmission,          failed::resubmit::resubmit;
    "failed.mark",        Operator in selection,    MarkFailed => Marked,              failed::marks::mark;
    "failed.undo",        Operator in entry,        UndoMark => Marked,                failed::marks::undo;
    "failed.export",      Reader in selection,      ExportFailed => ExportPart,        failed::files::export;
    "failed.import",      Operator in group,        ImportFailed => Imported,          failed::files::import;
    "failed.tidy",        Operator in group,        Tidy => Expired,                   failed::retention::tidy;
    "resubmit.list",      Viewer in group,          ListResubmits => Resubmits,        failed::resubmit::records::list;
    "resubmit.show",      Viewer in resubmit,       ShowResubmit => ResubmitResults,   failed::resubmit::records::show;
    "resubmit.cancel",    Operator in resubmit,     CancelResubmit => Done,            failed::resubmit::records::cancel;
    "resubmit.resume",    Operator in resubmit,     ResumeResubmit => Resubmission,    failed::resubmit::resume;
    "redirect.list",      Viewer in group,          ListRedirects => Redirects,        failed::resubmit::redirects::list;
    "redirect.set",       Operator in group,        SetRedirect => Redirects,          failed::resubmit::redirects::set;
    "search.list",        Viewer in group,          ListSearches => Searches,          failed::browse::searches;
    "search.save",        Operator in group,        SaveSearch => Searches,            failed::browse::save_search;
    "retention.get",      Viewer in group,          GetRetention => RetentionView,     failed::retention::get;
    "retention.set",      Administrator in group,   SetRetention => RetentionView,     failed::retention::set;
    "audit.list",         Viewer in group,          ListAudit => AuditTrail,           audit::list;
    "party.manifest",     Viewer in group,          ExportManifest => SolutionFile,    parties::export_manifest;
    "party.send",         Operator in group,        SendMessages => Sent,              parties::sending::send;
    "client.list",        Operator in group,        ListClients => Clients,            parties::clients::list;
    "client.open",        Operator in group,        OpenClient => ClientView,          parties::clients::open;
    "client.receive",     Operator in group,        SetReceiving => ClientView,        parties::clients::receive;
    "client.arrivals",    Operator & Reader in group, ListArrivals => Arrivals,          parties::clients::arrivals;
    "client.close",       Operator in group,        CloseClient => Done,               parties::clients::close;
    "job.cancel",         Viewer in account,        Cancel => Done,                    jobs::cancel;
    "demo.start",         Administrator in service, StartDemo => DemoStarted,          demo::start;
    "demo.traffic",       Operator in service,      Traffic => TrafficState,           demo::traffic;
    "local.start",        Administrator in service, StartLocal => LocalStatus,         connections::local::start;
    "local.stop",         Administrator in service, StopLocal => LocalStatus,          connections::local::stop;
    "local.status",       Administrator in service, GetLocal => LocalStatus,           connections::local::status;
    "account.sign_in",    Viewer in open,           SignIn => NewToken,                access::sign_in::sign_in;
    "account.sign_out",   Viewer in account,        SignOut => Done,                   access::sign_in::sign_out;
    "account.get",        Viewer in account,        GetAccount => Account,             access::sign_in::account;
    "account.password",   Viewer in account,        ChangePassword => Done,            access::sign_in::change_password;
    "token.list",         Viewer in account,        ListTokens => Tokens,              access::tokens::list;
    "token.create",       Viewer in account,        CreateToken => NewToken,           access::tokens::create;
    "token.revoke",       Viewer in account,        RevokeToken => Done,               access::tokens::revoke;
    "user.list",          Administrator in service, ListUsers => Users,                access::users::list;
    "user.add",           Administrator in service, AddUser => User,                   access::users::add;
    "user.change",        Administrator in service, ChangeUser => User,                access::users::change;
    "user.remove",        Administrator in service, RemoveUser => Done,                access::users::remove;
    "user.log",           Administrator in service, ListAccess => AccessLog,           access::users::log;
}
