package dev.tenon.plan.stage;

/** Where an operator keeps the rows that it holds back. */
public enum Holding {
    /** Nowhere, or in a fixed part of the task's buffers. */
    BUFFERS,
    /** In a hash table that the tasks of a container share. */
    BROADCAST,
    /** In a share of the budget, as a join's hash table. Containers are sized so that it fits. */
    JOIN_TABLE,
    /** In a share of the budget, as a sort or a grouping does. It spills at a modest cost, so it gets room that is to spare. */
    WORKING_SET
}
