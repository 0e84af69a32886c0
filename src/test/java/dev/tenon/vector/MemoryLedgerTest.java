package dev.tenon.vector;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class MemoryLedgerTest {
    @Test
    void whatALedgerHoldsComesOnTopOfItsParts() {
        MemoryLedger worker = new MemoryLedger(1000);
        MemoryLedger operator = worker.part(100);
        operator.part(50).hold(30);
        operator.hold(20);
        assertThat(operator.available()).isEqualTo(50);
        assertThat(operator.tryHold(71)).isFalse();
        operator.hold(0);
        assertThat(worker.available()).isEqualTo(970);
        operator.close();
        assertThat(worker.available()).isEqualTo(1000);
    }
}
