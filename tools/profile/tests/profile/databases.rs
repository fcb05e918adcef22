//! SQLite files.

use specbake_profile::Profile;
use specbake_testkit::Scratch;

use crate::{read, refused, rows};

/// Two processes that use the same correlation id, and a kernel without a launch.
const NSIGHT: &str = "
    CREATE TABLE StringIds(id INTEGER PRIMARY KEY, value);
    INSERT INTO StringIds VALUES (1, 'void at::native::add<c10::Half>(int)'), (2, 'step');
    CREATE TABLE CUPTI_ACTIVITY_KIND_KERNEL(start, end, deviceId, streamId, correlationId, globalPid,
        demangledName, gridX, gridY, gridZ, blockX, blockY, blockZ);
    INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL VALUES (50, 60, 0, 7, 1, 1 << 24, 1, 2, 1, 1, 32, 1, 1),
        (40, 45, 1, 7, 1, 2 << 24, 1, 2, 1, 1, 32, 1, 1), (70, 71, 1, 7, 2, 2 << 24, 1, 2, 1, 1, 32, 1, 1);
    CREATE TABLE CUPTI_ACTIVITY_KIND_RUNTIME(start, end, globalTid, correlationId);
    INSERT INTO CUPTI_ACTIVITY_KIND_RUNTIME VALUES (10, 12, (1 << 24) + 5, 1), (10, 12, (2 << 24) + 6, 1);
    CREATE TABLE NVTX_EVENTS(start, end, globalTid, text, textId);
    INSERT INTO NVTX_EVENTS VALUES (0, 30, (1 << 24) + 5, NULL, 2), (1, NULL, (1 << 24) + 5, 'mark', NULL),
        (5, 20, (1 << 24) + 5, 'aten::add, seq = 5, op_id = 9, sizes = [[2, 3], [3], []]', NULL),
        (5, 20, (2 << 24) + 6, 'AddBackward0, seq = 8, op_id = 10', NULL);";

fn database(sql: &str) -> Vec<u8> {
    let scratch = Scratch::default();
    rusqlite::Connection::open(scratch.path("db")).unwrap().execute_batch(sql).unwrap();
    std::fs::read(scratch.path("db")).unwrap()
}

#[test]
fn kernels_join_by_process_and_the_file_stays_as_it_is() {
    let (scratch, bytes) = (Scratch::default(), database(NSIGHT));
    let path = scratch.write("report #1.sqlite", &bytes);
    for profile in [Profile::open(&path).unwrap(), read(&bytes)] {
        assert_eq!(
            rows(&profile, "device,tid,seq,layer,dir,op,kernel,params,sil,flops"),
            [
                "1 6 8 - bprop AddBackward0 add na=na, 5 0",
                "0 5 5 step fprop add add [2,3]fp16;[3]fp16 10 6",
                "1 - - - -  add na=na, 1 0",
            ]
        );
    }
    assert_eq!(std::fs::read(path).unwrap(), bytes);
}

#[test]
fn faults_have_their_place() {
    refused(database("CREATE TABLE t(a)"), "neither Nsight Systems nor nvprof");
    refused(
        database(&NSIGHT.replace("(70, 71", "(70, 69")),
        "KERNEL`, row 3: a kernel ends before",
    );
    refused(database(&NSIGHT.replace("streamId", "other")), "KERNEL`: no such column: streamId");
    let whole = database(NSIGHT);
    for len in [5000, whole.len() - 4096, whole.len() - 30, whole.len() - 1] {
        refused(&whole[..len], "cut short or damaged");
    }
}

#[test]
fn a_long_call_of_the_runtime_explains_a_gap() {
    let sql = format!(
        "{NSIGHT} ALTER TABLE CUPTI_ACTIVITY_KIND_RUNTIME ADD nameId; INSERT INTO StringIds VALUES (3, 'cudaMalloc');
        INSERT INTO CUPTI_ACTIVITY_KIND_RUNTIME VALUES (100, 50000, (2 << 24) + 7, 9, 3);
        UPDATE CUPTI_ACTIVITY_KIND_KERNEL SET start = 60000, end = 60001 WHERE start = 70"
    );
    let devices = specbake_profile::Activity::of(&[read(database(&sql))]).unwrap().devices;
    assert_eq!(devices[1].gaps[0].host, ["cudaMalloc"]);
}

#[test]
fn other_versions_of_the_ranges_give_the_same() {
    let sql = format!(
        "{NSIGHT} ALTER TABLE NVTX_EVENTS DROP textId; ALTER TABLE NVTX_EVENTS RENAME TO NVTX_EVENTS_V2"
    );
    assert_eq!(
        rows(&read(database(&sql)), "op,params"),
        rows(&read(database(NSIGHT)), "op,params")
    );
}

#[test]
fn a_range_has_lists_of_tensors_and_the_type_of_its_kernel() {
    let sql = NSIGHT
        .replace("aten::add", "aten::_foreach_add_")
        .replace("[[2, 3], [3], []]", "[[2, 3], [4], [2, 3], [4], []], strides = [[3, 1]]");
    let profile =
        read(database(&sql.replace("void at::native::add<c10::Half>(int)", "ampere_fp16_s1688")));
    assert_eq!(rows(&profile, "params,flops,bytes")[1], "T=(10,),fp16, 10 60");
}

#[test]
fn a_graph_counts_as_one_kernel() {
    let graphs = "CREATE TABLE CUPTI_ACTIVITY_KIND_GRAPH_TRACE(start, end, deviceId, streamId, correlationId, globalPid);
        INSERT INTO CUPTI_ACTIVITY_KIND_GRAPH_TRACE VALUES (100, 400, 0, 7, 8, 1 << 24)";
    assert_eq!(
        rows(&read(database(&format!("{NSIGHT} {graphs}"))), "kernel,sil")[3],
        "CUDA_graph 300"
    );
}

#[test]
fn a_log_is_read_and_none_is_left() {
    let scratch = Scratch::default();
    let writer = rusqlite::Connection::open(scratch.path("a?b%20")).unwrap();
    writer.execute_batch(&format!("PRAGMA journal_mode = WAL; {NSIGHT}")).unwrap();
    let count = || Profile::open(scratch.path("a?b%20")).unwrap().kernels().len();
    assert_eq!(count(), 3);
    drop(writer);
    assert_eq!((count(), std::fs::read_dir(scratch.path("")).unwrap().count()), (3, 1));
}
