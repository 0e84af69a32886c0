package dev.tenon.expression;

import java.util.List;

/** The code of a scalar function. It makes a kernel for one thread from those of a call's arguments. */
public interface Implementation {
    Kernel compile(Call call, List<Kernel> arguments);
}
