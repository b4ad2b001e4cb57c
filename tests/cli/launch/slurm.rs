use super::{Waiting, free_port};
use crate::support::{Lab, Running, assert_mentions, eventually};
use std::process::Command;

/// A Slurm of one node with two CPUs, which listens on loopback and keeps all its files in a lab.
struct Slurm<'a> {
    lab: &'a Lab,
    _daemons: Vec<Running>,
}

impl<'a> Slurm<'a> {
    fn start(lab: &'a Lab) -> Self {
        let (folder, [control_port, node_port]) = (lab.path("slurm"), [(); 2].map(|()| free_port()));
        let folder = folder.display();
        let [host, user] = ["hostname -s", "id -un"].map(|line| output(lab, line).trim().to_owned());
        lab.write(
            "slurm/slurm.conf",
            format!(
                "ClusterName=test\nSlurmctldHost={host}(127.0.0.1)\nSlurmUser={user}\nSlurmdUser={user}\n\
                 SlurmctldPort={control_port}\nSlurmdPort={node_port}\nAuthInfo=socket={folder}/munge.socket\n\
                 CommunicationParameters=NoCtldInAddrAny,NoInAddrAny\nSlurmdParameters=config_overrides\n\
                 StateSaveLocation={folder}/state\nSlurmdSpoolDir={folder}/spool\n\
                 SlurmctldPidFile={folder}/slurmctld.pid\nSlurmdPidFile={folder}/slurmd.pid\n\
                 ProctrackType=proctrack/linuxproc\nTaskPlugin=task/none\nReturnToService=2\n\
                 SelectType=select/cons_tres\nSelectTypeParameters=CR_CPU\n\
                 NodeName={host} NodeAddr=127.0.0.1 CPUs=2\nPartitionName=main Nodes=ALL Default=YES State=UP\n"
            ),
        );
        output(lab, &format!("mkdir {folder}/state {folder}/spool"));
        output(lab, &format!("mungekey --create --keyfile {folder}/munge.key"));
        let files = ["key-file=munge.key", "socket=munge.socket", "pid-file=munge.pid", "seed-file=munge.seed"];
        let files = files.map(|option| format!("--{}", option.replace('=', &format!("={folder}/")))).join(" ");
        let mut daemons = vec![start(lab, &format!("munged --foreground --force {files}"))];
        eventually("munged listens", || lab.path("slurm/munge.socket").exists().then_some(()));
        daemons.extend(["slurmctld -D", "slurmd -D"].map(|line| start(lab, line)));
        eventually("the node is idle", || {
            start(lab, "sinfo -h -o %T").wait().stdout.starts_with("idle\n").then_some(())
        });
        Self { lab, _daemons: daemons }
    }

    fn launch(&self, arguments: &str) -> Running {
        let mut command = self.lab.command(&format!("launch slurm --allow-loopback --format json {arguments}"));
        Running::new(command.env("SLURM_CONF", self.lab.path("slurm/slurm.conf")))
    }

    fn await_empty_queue(&self) {
        eventually("the jobs have ended", || output(self.lab, "squeue -h").is_empty().then_some(()));
    }
}

fn start(lab: &Lab, line: &str) -> Running {
    let words: Vec<_> = line.split(' ').collect();
    Running::new(Command::new(words[0]).args(&words[1..]).env("SLURM_CONF", lab.path("slurm/slurm.conf")))
}

fn output(lab: &Lab, line: &str) -> String {
    start(lab, line).wait().exits(0).stdout
}

#[test]
#[ignore = "needs slurmctld, slurmd, sbatch and munged, and root"]
fn a_job_array_completes_a_campaign_and_leaves_when_idle() {
    let lab = Lab::new();
    let (slurm, waiting) = (Slurm::start(&lab), Waiting::start(&lab));
    let refused = slurm.launch(&format!("{} -- --partition=missing", waiting.store)).wait().exits(1);
    assert_mentions(&refused.stderr, &["`sbatch` failed", "partition"]);

    let arguments = format!("{} --workers 2 --idle-exit 2s -- --hold --time=3 --output=worker-%a.log", waiting.store);
    let launched = slurm.launch(&arguments).wait().exits(0).json();
    let job = launched["job"].as_str().unwrap();
    let script = output(&lab, &format!("scontrol write batch_script {job} -"));
    output(&lab, &format!("scontrol release {job}"));
    waiting.assert_completes();
    slurm.await_empty_queue();
    assert_eq!(output(&lab, "squeue -h -r --states=all -o %T"), "COMPLETED\nCOMPLETED\n");
    assert!(waiting.workers().is_empty());
    for text in [script, lab.read("worker-0.log"), lab.read("worker-1.log")] {
        assert!(!text.is_empty() && !text.contains(&waiting.secret), "{text}");
    }
}
