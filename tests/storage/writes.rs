//! Saves that cannot finish, because a child process may write only so many bytes to a file.

use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::Output;

use tiloil::Policy;

use crate::support::{Kind, WITH_JUMPS, agent, child, child_file, scratch};

const KIND: Kind = Kind::Continuous;

#[test]
#[ignore = "the child process of other tests"]
fn save_large_files() {
    if let Some(path) = child_file() {
        let mut config = KIND.config();
        config.networks.actor = Some(vec![256, 256]);
        let agent = agent(KIND.yard(), WITH_JUMPS, config);
        for saved in
            [agent.save_checkpoint(&path), agent.current_policy().save(path.with_extension("policy"))]
        {
            eprintln!("{}", saved.unwrap_err());
        }
    }
}

/// Saves good files, lets children try to replace them, and checks that only the good ones are there.
fn overwrite(setup: &str, check: impl Fn(&Path, Output)) {
    let ((folder, path), good) = (scratch("run"), KIND.trained_for(100));
    good.save_checkpoint(&path).unwrap();
    good.current_policy().save(path.with_extension("policy")).unwrap();
    for blocks in [0, 1, 100, 200] {
        check(&path, child("writes::save_large_files", &format!("{setup}; ulimit -f {blocks}"), &path));
        assert_eq!(KIND.resume(&path).current_policy(), good.current_policy());
        assert_eq!(Policy::load(path.with_extension("policy")).unwrap(), good.current_policy());
        assert_eq!(folder.path().read_dir().unwrap().count(), 2);
    }
}

#[test]
fn a_failed_write_names_the_file_and_the_cause_and_leaves_the_old_file() {
    overwrite("trap '' XFSZ", |path, output| {
        let messages = String::from_utf8(output.stderr).unwrap();
        for file in [path, &path.with_extension("policy")] {
            let expected = format!("{}: cannot write the file: File too large", file.display());
            assert!(messages.contains(&expected), "{messages}");
        }
    });
}

#[test]
fn a_process_killed_while_it_writes_leaves_the_old_file_and_no_other() {
    // Unless the signal is ignored, passing the limit kills the process.
    overwrite("ulimit -c 0", |_, output| assert!(output.status.signal().is_some()));
}
