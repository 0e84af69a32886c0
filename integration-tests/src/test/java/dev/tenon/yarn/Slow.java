package dev.tenon.yarn;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Tag;

/** A test that waits for a timeout, or needs daemons of its own. {@code .ci/run} runs it after {@code mvn verify}, which does not. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@Tag("slow")
@interface Slow {}
