//! The command table. A command is written here once, and gets its dispatch and its TypeScript types from that.

use serde_json::Value;
use serde_json::value::RawValue;

use crate::api::*;
use crate::dispatch::{Caller, Context, Request, Role};
use crate::typescript::Declarations;
use crate::{
    Engine, alerts, audit, connections, demo, deploy, design, estate, failed, jobs, monitor, parties, routing,
};

macro_rules! commands {
    ($($name:literal, $role:ident, $request:ty => $response:ty, $handler:path;)+) => {
        $(impl Request for $request {
            const NAME: &str = $name;
            const ROLE: Role = Role::$role;
            type Response = $response;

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
            $(declarations.command::<$request, $response>($name);)+
        }
    };
}

commands! {
    "solution.list",     Viewer,        ListSolutions => Solutions,       design::solutions::list;
    "solution.create",   Designer,      CreateSolution => DesignView,     design::solutions::create;
    "solution.connect",  Administrator, Connect => DesignView,            design::solutions::connect;
    "solution.duplicate", Designer,     DuplicateSolution => DesignView,  design::solutions::duplicate;
    "solution.delete",   Designer,      DeleteSolution => Done,           design::solutions::delete;
    "solution.undelete", Designer,      UndeleteSolution => DesignView,   design::solutions::undelete;
    "solution.import",   Designer,      Import => ImportReport,           design::files::import;
    "solution.export",   Viewer,        Export => SolutionFile,           design::files::export;
    "solution.check",    Viewer,        Check => FileReport,              design::files::check;
    "design.get",        Viewer,        GetDesign => DesignView,          design::editing::get;
    "design.edit",       Designer,      EditDesign => DesignView,         design::editing::edit;
    "design.restore",    Designer,      Restore => DesignView,            design::history::restore;
    "design.history",    Viewer,        GetHistory => History,            design::history::list;
    "design.compare",    Viewer,        Compare => Changes,               design::history::compare;
    "design.transport",  Viewer,        GetTransport => TransportForm,    design::forms::transport;
    "design.patterns",   Viewer,        SuggestPatterns => Patterns,      design::forms::patterns;
    "design.cover",      Viewer,        CoverPattern => Cover,            design::forms::cover;
    "design.objects",    Viewer,        ListObjects => Objects,           design::forms::objects;
    "layout.get",        Viewer,        GetLayout => Layout,              design::layout::get;
    "layout.set",        Designer,      SetLayout => Layout,              design::layout::set;
    "estate.explore",    Viewer,        Explore => Explored,              estate::explore;
    "estate.adopt",      Designer,      Adopt => Adopted,                 estate::adopt;
    "plain.draw",        Viewer,        DrawObjects => ObjectGraph,       estate::draw;
    "plain.trace",       Viewer,        Trace => Journey,                 estate::trace;
    "plain.form",        Viewer,        GetObjectForm => ObjectForm,      estate::form;
    "condition.form",    Viewer,        GetConditionForm => ConditionForm, routing::condition_form;
    "condition.parse",   Viewer,        ParseCondition => Condition,      routing::parse_condition;
    "condition.try",     Viewer,        TryCondition => ConditionRows,    routing::try_condition;
    "route.simulate",    Viewer,        Simulate => Routing,              routing::simulate;
    "route.tests",       Viewer,        RunTests => TestResults,          routing::run_tests;
    "group.test",        Administrator, TestConnection => ConnectionChecks, connections::checks::test;
    "group.problems",    Viewer,        GetProblems => Checked,           deploy::planning::problems;
    "group.defaults",    Viewer,        GroupDefaults => GroupSettings,   design::forms::group_defaults;
    "group.status",      Viewer,        GetStatus => BrokerStatus,        monitor::views::status;
    "group.password",    Administrator, SetPassword => PasswordKept,      connections::passwords::set;
    "deploy.plan",       Viewer,        MakePlan => PlanView,             deploy::planning::plan;
    "deploy.apply",      Deployer,      Apply => Deployment,              deploy::applying::apply;
    "deploy.history",    Viewer,        ListDeployments => Deployments,   deploy::history::list;
    "deploy.show",       Viewer,        ShowDeployment => PastDeployment, deploy::history::show;
    "deploy.running",    Viewer,        GetRunning => Running,            deploy::running::running;
    "deploy.compare",    Viewer,        CompareGroups => GroupComparison, deploy::running::compare;
    "vhost.offer",       Viewer,        GetVhost => VhostOffer,           connections::vhost::offer;
    "vhost.create",      Deployer,      CreateVhost => Done,              connections::vhost::create;
    "queues.list",       Viewer,        ListQueues => Queues,             monitor::views::queues;
    "queues.trends",     Viewer,        GetTrends => Trends,              monitor::views::trends;
    "queues.show",       Viewer,        ShowQueue => QueueDetail,         monitor::views::queue;
    "queues.purge",      Operator,      Purge => Purged,                  monitor::actions::purge;
    "exchanges.list",    Viewer,        ListExchanges => Exchanges,       monitor::health::exchanges;
    "monitor.overview",  Viewer,        GetOverview => Overview,          monitor::views::overview;
    "monitor.refresh",   Viewer,        Refresh => Done,                  monitor::views::refresh;
    "monitor.switch",    Operator,      SetMonitoring => Monitoring,      monitor::background::switch;
    "monitor.metrics",   Viewer,        ListMetrics => Metrics,           monitor::charts::metrics;
    "monitor.series",    Viewer,        GetSeries => Series,              monitor::charts::series;
    "monitor.log",       Operator,      TailLog => BrokerLog,             monitor::log::tail;
    "dashboard.get",     Viewer,        GetDashboard => Dashboard,        monitor::charts::dashboard;
    "dashboard.pin",     Operator,      PinChart => Dashboard,            monitor::charts::pin;
    "health.get",        Viewer,        GetHealth => Health,              monitor::health::get;
    "health.endpoint",   Viewer,        ShowEndpoint => EndpointDetail,   monitor::health::endpoint;
    "health.events",     Viewer,        ListEvents => HealthEvents,       monitor::health::events;
    "health.restart",    Operator,      Restart => Restarted,             monitor::actions::restart;
    "alerts.list",       Viewer,        ListAlerts => Alerts,             alerts::list;
    "alerts.history",    Viewer,        ListActivations => Activations,   alerts::history;
    "alerts.acknowledge", Operator,     Acknowledge => Acknowledged,      alerts::acknowledge;
    "alerts.snooze",     Operator,      SnoozeAlert => Snoozes,           alerts::snooze;
    "alerts.report",     Viewer,        GetAlertReport => AlertReport,    alerts::report;
    "alerts.form",       Viewer,        GetAlertForm => AlertForm,        alerts::forms::form;
    "alerts.try",        Viewer,        TryRule => RuleTrial,             alerts::forms::try_rule;
    "channel.check",     Administrator, CheckChannel => ChannelCheck,     alerts::forms::check_channel;
    "channel.secret",    Administrator, SetSecret => PasswordKept,        alerts::secrets::set;
    "channel.test",      Administrator, TestChannel => Done,              alerts::forms::test_channel;
    "delivery.list",     Viewer,        ListDeliveries => Deliveries,     alerts::outbox::list;
    "delivery.retry",    Operator,      RetryDelivery => Done,            alerts::outbox::retry;
    "failed.sources",    Viewer,        ListSources => Sources,           failed::intake::sources::list;
    "failed.peek",       Operator,      Peek => Peeked,                   failed::intake::peek::peek;
    "failed.collect",    Operator,      Collect => Collected,             failed::intake::collect::collect;
    "failed.collecting", Operator,      SetCollecting => Done,            failed::intake::collectors::switch;
    "failed.summary",    Viewer,        Summarise => FailedSummary,       failed::browse::summarise;
    "failed.list",       Operator,      ListFailed => FailedPage,         failed::browse::list;
    "failed.groups",     Operator,      GroupFailed => FailedGroups,      failed::browse::groups;
    "failed.chart",      Operator,      ChartFailed => Timeline,          failed::browse::chart;
    "failed.index",      Operator,      IndexFailed => Indexed,           failed::index::catch_up;
    "failed.show",       Operator,      ShowFailed => FailedMessage,      failed::message::show;
    "failed.edit",       Operator,      EditFailed => FailedMessage,      failed::message::edit;
    "failed.note",       Operator,      NoteFailed => Done,               failed::message::note;
    "failed.preview",    Operator,      PreviewResubmit => ResubmitPreview, failed::resubmit::preview;
    "failed.resubmit",   Operator,      Resubmit => Resubmission,         failed::resubmit::resubmit;
    "failed.mark",       Operator,      MarkFailed => Marked,             failed::marks::mark;
    "failed.undo",       Operator,      UndoMark => Marked,               failed::marks::undo;
    "failed.export",     Operator,      ExportFailed => ExportPart,       failed::files::export;
    "failed.import",     Operator,      ImportFailed => Imported,         failed::files::import;
    "failed.tidy",       Operator,      Tidy => Expired,                  failed::retention::tidy;
    "resubmit.list",     Viewer,        ListResubmits => Resubmits,       failed::resubmit::records::list;
    "resubmit.show",     Operator,      ShowResubmit => ResubmitResults,  failed::resubmit::records::show;
    "resubmit.cancel",   Operator,      CancelResubmit => Done,           failed::resubmit::records::cancel;
    "resubmit.resume",   Operator,      ResumeResubmit => Resubmission,   failed::resubmit::resume;
    "redirect.list",     Viewer,        ListRedirects => Redirects,       failed::resubmit::redirects::list;
    "redirect.set",      Operator,      SetRedirect => Redirects,         failed::resubmit::redirects::set;
    "search.list",       Operator,      ListSearches => Searches,         failed::browse::searches;
    "search.save",       Operator,      SaveSearch => Searches,           failed::browse::save_search;
    "retention.get",     Viewer,        GetRetention => RetentionView,    failed::retention::get;
    "retention.set",     Administrator, SetRetention => RetentionView,    failed::retention::set;
    "audit.list",        Viewer,        ListAudit => AuditTrail,          audit::list;
    "party.manifest",    Viewer,        ExportManifest => SolutionFile,   parties::export_manifest;
    "party.send",        Operator,      SendMessages => Sent,             parties::sending::send;
    "client.list",       Operator,      ListClients => Clients,           parties::clients::list;
    "client.open",       Operator,      OpenClient => ClientView,         parties::clients::open;
    "client.receive",    Operator,      SetReceiving => ClientView,       parties::clients::receive;
    "client.arrivals",   Operator,      ListArrivals => Arrivals,         parties::clients::arrivals;
    "client.close",      Operator,      CloseClient => Done,              parties::clients::close;
    "job.cancel",        Operator,      Cancel => Done,                   jobs::cancel;
    "demo.start",        Administrator, StartDemo => DemoStarted,         demo::start;
    "demo.traffic",      Operator,      Traffic => TrafficState,          demo::traffic;
    "local.start",       Administrator, StartLocal => LocalStatus,        connections::local::start;
    "local.stop",        Administrator, StopLocal => LocalStatus,         connections::local::stop;
    "local.status",      Administrator, GetLocal => LocalStatus,          connections::local::status;
}
