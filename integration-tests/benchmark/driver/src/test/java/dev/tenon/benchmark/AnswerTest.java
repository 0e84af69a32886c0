package dev.tenon.benchmark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

class AnswerTest {
    /** Ordered by the number, with a limit of four. */
    private static final Answer ANSWER =
            Answer.of(4, List.of("1a", "2a", "2b", "3a", "3b", "4a"), List.of("1a", "2b", "2a", "3b", "3a", "4a"));

    @Test
    void admitsTiesInAnyOrderAndAnyThatALimitKeeps() {
        assertThat(ANSWER.rightRows(List.of("1a", "2a", "2b", "3a", "next"))).isEqualTo(4);
        assertThat(ANSWER.rightRows(List.of("1a", "2b", "2a", "3b", "3a"))).isEqualTo(4);
    }

    @Test
    void stopsAtTheFirstWrongRow() {
        assertThat(ANSWER.rightRows(List.of("2a", "1a", "2b", "3a"))).isZero();
        assertThat(ANSWER.rightRows(List.of("1a", "2a", "2a", "3a"))).isEqualTo(2);
        assertThat(ANSWER.rightRows(List.of("1a", "2a", "2b", "4a"))).isEqualTo(3);
        assertThat(ANSWER.rightRows(List.of("1a"))).isEqualTo(1);
    }

    @Test
    void letsOnlyFractionsDifferAndOnlyInTheSixthPlace() {
        List<String> row = List.of("0.3333333333\t1.25E7\t7\tnull");
        Answer answer = Answer.of(1, row, row);

        assertThat(answer.rightRows(List.of("0.333333\t12500000.00\t7\tNULL"))).isOne();
        assertThat(answer.rightRows(List.of("0.33333\t12500000.00\t7\tNULL"))).isZero();
        assertThat(answer.rightRows(List.of("0.333333\t12500000.01\t7\tNULL"))).isZero();
        assertThat(answer.rightRows(List.of("0.333333\t12500000.00\t07\tNULL"))).isZero();
    }

    @Test
    void needsAnOracleThatAgreesWithItself() {
        assertThatThrownBy(() -> Answer.of(1, List.of("a"), List.of("b"))).isInstanceOf(RunFailure.class);
    }
}
