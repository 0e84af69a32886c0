package dev.tenon.catalog.metastore.client;

import static dev.tenon.catalog.metastore.client.Call.Fault.EXISTS;
import static dev.tenon.catalog.metastore.client.Call.Fault.FAILED;
import static dev.tenon.catalog.metastore.client.Call.Fault.INVALID;
import static dev.tenon.catalog.metastore.client.Call.Fault.MISSING;

import java.util.List;
import org.apache.hadoop.hive.metastore.api.AggrStats;
import org.apache.hadoop.hive.metastore.api.AllocateTableWriteIdsResponse;
import org.apache.hadoop.hive.metastore.api.CheckConstraintsResponse;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.DefaultConstraintsResponse;
import org.apache.hadoop.hive.metastore.api.Function;
import org.apache.hadoop.hive.metastore.api.GetOpenTxnsResponse;
import org.apache.hadoop.hive.metastore.api.GetTableResult;
import org.apache.hadoop.hive.metastore.api.GetValidWriteIdsResponse;
import org.apache.hadoop.hive.metastore.api.LockResponse;
import org.apache.hadoop.hive.metastore.api.NotNullConstraintsResponse;
import org.apache.hadoop.hive.metastore.api.OpenTxnsResponse;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.ShowLocksResponse;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.TableStatsResult;
import org.apache.thrift.protocol.TProtocol;

/** The methods that Tenon calls. Older servers lack {@link #GET_CATALOGS}, {@link #TRANSLATE_TABLE_DRYRUN} and {@link #DELETE_COLUMN_STATISTICS}. */
public final class Calls {
    public static final Call<Boolean> SET_UGI = Call.of("set_ugi", FAILED);
    public static final Call<Boolean> GET_CATALOGS = Call.of("get_catalogs", FAILED);
    public static final Call<String> GET_CONFIG_VALUE =
            new Call<>("get_config_value", TProtocol::readString, List.of(FAILED));
    public static final Call<List<String>> GET_ALL_DATABASES = Call.ofTexts("get_all_databases", FAILED);
    public static final Call<Database> GET_DATABASE = Call.of("get_database", Database::new, MISSING, FAILED);
    public static final Call<Boolean> CREATE_DATABASE = Call.of("create_database", EXISTS, INVALID, FAILED);
    public static final Call<Boolean> DROP_DATABASE = Call.of("drop_database", MISSING, INVALID, FAILED);
    public static final Call<List<String>> GET_ALL_TABLES = Call.ofTexts("get_all_tables", FAILED);
    public static final Call<List<String>> GET_TABLES_BY_TYPE = Call.ofTexts("get_tables_by_type", FAILED);
    public static final Call<GetTableResult> GET_TABLE = Call.of("get_table_req", GetTableResult::new, FAILED, MISSING);
    public static final Call<Table> TRANSLATE_TABLE_DRYRUN =
            Call.of("translate_table_dryrun", Table::new, EXISTS, INVALID, FAILED, MISSING);
    public static final Call<Boolean> CREATE_TABLE = Call.of("create_table", EXISTS, INVALID, FAILED, MISSING);
    public static final Call<Boolean> ALTER_TABLE = Call.of("alter_table_with_environment_context", INVALID, FAILED);
    public static final Call<Boolean> DROP_TABLE = Call.of("drop_table_with_environment_context", MISSING, FAILED);
    public static final Call<List<String>> GET_PARTITION_NAMES = Call.ofTexts("get_partition_names", MISSING, FAILED);
    public static final Call<List<Partition>> GET_PARTITIONS_BY_NAMES =
            Call.ofList("get_partitions_by_names", Partition::new, FAILED, MISSING, INVALID);
    public static final Call<List<String>> GET_PARTITION_NAMES_PS =
            Call.ofTexts("get_partition_names_ps", FAILED, MISSING);
    public static final Call<List<Partition>> GET_PARTITIONS_PS =
            Call.ofList("get_partitions_ps", Partition::new, FAILED, MISSING);
    public static final Call<Boolean> ADD_PARTITIONS = Call.of("add_partitions_req", INVALID, EXISTS, FAILED);
    public static final Call<Boolean> ALTER_PARTITIONS =
            Call.of("alter_partitions_with_environment_context", INVALID, FAILED);
    public static final Call<Boolean> RENAME_PARTITION = Call.of("rename_partition", INVALID, FAILED);
    public static final Call<Boolean> DROP_PARTITIONS = Call.of("drop_partitions_req", MISSING, FAILED);
    public static final Call<TableStatsResult> GET_TABLE_STATISTICS =
            Call.of("get_table_statistics_req", TableStatsResult::new, MISSING, FAILED);
    public static final Call<AggrStats> GET_AGGR_STATS_FOR =
            Call.of("get_aggr_stats_for", AggrStats::new, MISSING, FAILED);
    public static final Call<Boolean> SET_AGGR_STATS_FOR =
            Call.of("set_aggr_stats_for", MISSING, INVALID, FAILED, INVALID);
    public static final Call<Boolean> DELETE_COLUMN_STATISTICS =
            Call.of("delete_column_statistics_req", MISSING, FAILED, INVALID, INVALID);
    public static final Call<Boolean> DELETE_TABLE_COLUMN_STATISTICS =
            Call.of("delete_table_column_statistics", MISSING, FAILED, INVALID, INVALID);
    public static final Call<Boolean> DELETE_PARTITION_COLUMN_STATISTICS =
            Call.of("delete_partition_column_statistics", MISSING, FAILED, INVALID, INVALID);
    public static final Call<List<String>> GET_FUNCTIONS = Call.ofTexts("get_functions", FAILED);
    public static final Call<Function> GET_FUNCTION = Call.of("get_function", Function::new, FAILED, MISSING);
    public static final Call<Boolean> CREATE_FUNCTION = Call.of("create_function", EXISTS, INVALID, FAILED, MISSING);
    public static final Call<Boolean> DROP_FUNCTION = Call.of("drop_function", MISSING, FAILED);
    public static final Call<LockResponse> LOCK = Call.of("lock", LockResponse::new, MISSING, FAILED);
    public static final Call<LockResponse> CHECK_LOCK =
            Call.of("check_lock", LockResponse::new, MISSING, FAILED, MISSING);
    public static final Call<Boolean> HEARTBEAT = Call.of("heartbeat", MISSING, MISSING, FAILED);
    public static final Call<Boolean> UNLOCK = Call.of("unlock", MISSING, FAILED);
    public static final Call<ShowLocksResponse> SHOW_LOCKS = Call.of("show_locks", ShowLocksResponse::new);

    public static final Call<OpenTxnsResponse> OPEN_TXNS = Call.of("open_txns", OpenTxnsResponse::new);
    public static final Call<GetOpenTxnsResponse> GET_OPEN_TXNS = Call.of("get_open_txns", GetOpenTxnsResponse::new);
    public static final Call<GetValidWriteIdsResponse> GET_VALID_WRITE_IDS =
            Call.of("get_valid_write_ids", GetValidWriteIdsResponse::new, MISSING, FAILED);
    public static final Call<AllocateTableWriteIdsResponse> ALLOCATE_WRITE_IDS =
            Call.of("allocate_table_write_ids", AllocateTableWriteIdsResponse::new, MISSING, FAILED, FAILED);
    public static final Call<Boolean> ADD_DYNAMIC_PARTITIONS = Call.of("add_dynamic_partitions", MISSING, FAILED);
    public static final Call<Boolean> COMMIT_TXN = Call.of("commit_txn", MISSING, FAILED);
    public static final Call<Boolean> ABORT_TXN = Call.of("abort_txn", MISSING);

    // These came with Hive 3.
    public static final Call<DefaultConstraintsResponse> GET_DEFAULTS =
            Call.of("get_default_constraints", DefaultConstraintsResponse::new, FAILED, MISSING);
    public static final Call<NotNullConstraintsResponse> GET_NOT_NULLS =
            Call.of("get_not_null_constraints", NotNullConstraintsResponse::new, FAILED, MISSING);
    public static final Call<CheckConstraintsResponse> GET_CHECKS =
            Call.of("get_check_constraints", CheckConstraintsResponse::new, FAILED, MISSING);

    // These came with Hive 4.
    public static final Call<Boolean> HOLD_WRITE_IDS = Call.of("add_write_ids_to_min_history", FAILED);
    public static final Call<Boolean> CREATE_TABLE_REQ = Call.of("create_table_req", EXISTS, INVALID, FAILED, MISSING);
    public static final Call<Boolean> ALTER_TABLE_REQ = Call.of("alter_table_req", INVALID, FAILED);
    public static final Call<Boolean> ALTER_PARTITIONS_REQ = Call.of("alter_partitions_req", INVALID, FAILED);

    private Calls() {}
}
