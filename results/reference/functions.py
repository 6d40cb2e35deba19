"""Benchmark functions from evolvebench. Minimise them in their box. This file needs only NumPy.

    f = make(next(iter(FUNCTIONS)), instance=1)
    f(np.zeros(f.dim))
"""

import numpy as np

COMMAND = 'snakemake'


def _formula1(x0, x1):
    return np.cos(-((-(np.cos(x1) - (np.sqrt(np.abs(-x1)) + np.sqrt(np.abs(5.0 - x1))))) * np.cos(np.sqrt(np.abs(x0))))) * (np.sin(-3.0) * (np.sqrt(np.abs(x1 + x1 + (-x0 - x0))) * x1))


def _formula2(x0, x1):
    return (x1 + (-((x1 - x0) * np.sin(1.0) * (x1 * x1 - x1)))) * ((np.cos(np.cos((-1.0 - x0) * ((-3.0) * (-4.0))) + np.sin(np.sin(np.cos(x0)))) - (-9.0 - 2.0) * (6.0 - (-10.0))) * np.cos(x1 + x1 + (6.0 - x0)) - (np.sin(-x1 - np.sqrt(np.abs(np.cos(np.sqrt(np.abs(x0))) * np.sqrt(np.abs(x0))))) - (-7.0)))


def _formula3(x0, x1):
    return np.sqrt(np.abs(np.sqrt(np.abs((x0 - 10.0 + x1 - np.sqrt(np.abs(np.sqrt(np.abs(np.cos(x1 * x1 + np.sin(x1)) - (np.sqrt(np.abs(x0)) + (x1 + x1) - (x1 + x1))))))) * np.sqrt(np.abs(np.sin(-np.sqrt(np.abs(np.sin(x1 + 5.0))))))))))


def _formula4(x0, x1):
    return np.sin(-3.0) * (np.sin(np.sqrt(np.abs(x1 - x0))) * np.sin(np.sqrt(np.abs(np.sqrt(np.abs(x0 * x1 - (-5.0) * (-5.0) - x1)))))) * (-np.sqrt(np.abs(x0 + (x0 + x1 + np.sqrt(np.abs(-x0))))))


def _formula5(x0, x1):
    return np.sqrt(np.abs(np.sqrt(np.abs(x0)) * ((np.sqrt(np.abs(np.sin(5.0) * (-3.0) + 7.0)) - x1) * np.sin(x0)))) * np.sin(np.sqrt(np.abs(x0 - x1)))


def _formula6(x0, x1):
    return (-(7.0 + x0 - np.sqrt(np.abs(np.sin(np.sin(0.0)) + (-(6.0 + x1)) * np.sin(-(-9.0)))))) * ((-np.cos(x0)) * ((-(np.cos(np.sin(-6.0)) - (-5.0) - (1.0 - (-(np.cos(1.0) * np.cos(x0))))) + np.sin(x0)) * (x0 + x1)))


def _formula7(x0, x1):
    return -(np.sqrt(np.abs(x1)) * (np.cos(x0) * x0 * ((-(x0 - np.cos(-9.0) + (x1 + x0))) * (x1 * 3.0))) * np.cos(x1 - (np.sin(np.cos(x0)) + (-2.0 + (-9.0)))))


def _formula8(x0, x1):
    return np.sin(np.sqrt(np.abs(np.cos(x1) + np.sqrt(np.abs(np.cos(x1) - (x1 - x0 - np.cos(x1)))) + np.sqrt(np.abs(np.cos(-1.0 - (np.sin(np.cos(x0)) + np.sqrt(np.abs(-5.0)))) + x1)))))


def _formula9(x0, x1):
    return np.sin(x1 + np.sqrt(np.abs(x0)) + np.cos(np.sqrt(np.abs(np.sqrt(np.abs(6.0)))))) * (-x1 + np.sin(-(x0 * (np.cos(-5.0) * (np.cos(np.sin(x0)) * np.sqrt(np.abs(x1)))))))


def _formula10(x0, x1):
    return (-np.cos(np.sqrt(np.abs(np.sqrt(np.abs(-(x1 + x0))))))) * np.sin(np.sqrt(np.abs(np.sqrt(np.abs(x1)) + np.sqrt(np.abs(np.cos(-8.0) * np.sin(-4.0 + 6.0))))))


def _formula11(x0, x1):
    return np.sin(np.sqrt(np.abs(x1 - x0)) - np.sin(np.sin(np.sqrt(np.abs(np.sin(0.0 * 1.0 + np.sqrt(np.abs(-10.0)) + (np.sqrt(np.abs(np.cos(x0))) + (8.0 - x0) * np.cos(4.0))))))))


def _formula12(x0, x1):
    return np.sin(np.sqrt(np.abs((-(np.cos(x1) - (x1 + x0))) * np.sqrt(np.abs(np.sqrt(np.abs(x1)))))))


def _formula13(x0, x1):
    return np.sqrt(np.abs((-np.cos(-x0 + np.sqrt(np.abs(x0)))) * np.cos(np.sin(-(7.0 * (-6.0)))))) * (-1.0 - (-x0)) * (x1 * np.cos(x0) * (np.sin(x1) + (x1 + x0))) - 1.0


def _formula14(x0, x1):
    return np.cos(np.cos(np.sin(np.sin(np.cos(8.0))))) - (np.sqrt(np.abs(np.sin(np.cos(np.sqrt(np.abs(x1 + x1))) + (-(-5.0))))) + np.sin(np.sqrt(np.abs(x1)) + (-1.0 + x0 - np.sqrt(np.abs(4.0)))) * (x1 - x0 - x0 * 0.0 + (x1 - x1) * ((np.cos(-9.0) * (1.0 - (-3.0)) + (-(x0 - x1)) - (np.sin(np.cos(x1)) + (np.cos(x1) - x1 * x1))) * np.cos(np.sin(np.cos(-7.0)) - np.sin(np.cos(4.0))))))


def _formula15(x0, x1):
    return np.sin(np.sqrt(np.abs(np.sqrt(np.abs(np.sqrt(np.abs(np.sin(x1) - (-np.sqrt(np.abs(x0)) - x0))) * ((np.sqrt(np.abs(-6.0)) - (x1 + x0)) * (np.cos(x0) - x1 * x1) - np.cos(np.sin(x1)) * (-(-6.0) - x0) + (np.cos(np.cos(-7.0 - x0)) + (x0 + (10.0 + x1)) * (-np.sqrt(np.abs(x1)))) + x1 * x0))))))


def _formula16(x0, x1):
    return np.sqrt(np.abs(-(-(np.sqrt(np.abs(3.0)) + (x0 - np.cos(x1)))))) - np.sqrt(np.abs(np.cos(np.cos(np.sqrt(np.abs(x0)))) + (x1 + (x0 + x0 - (-8.0)) - (-x0 + (np.sqrt(np.abs(np.cos(-7.0))) - x1)))))


def _formula17(x0, x1):
    return (-(np.cos(np.sin(np.sqrt(np.abs(x0)))) * np.sqrt(np.abs(np.sqrt(np.abs(-5.0 - x1 + (-9.0))) + (-(x0 - (-10.0))) + np.cos(-3.0))))) * np.sqrt(np.abs(np.sqrt(np.abs(x1 + x0))))


def _formula18(x0, x1):
    return np.sin(np.sqrt(np.abs(np.sqrt(np.abs(np.sqrt(np.abs(x1)) - (-(x0 + np.sin(-5.0 - x1))) + np.cos(np.sin(-np.sqrt(np.abs(x0)))))) - (-x0))))


def _formula19(x0, x1):
    return -np.sqrt(np.abs(np.sqrt(np.abs(np.cos(x1) + np.sqrt(np.abs(np.sqrt(np.abs(-(x0 + x1))))) + (np.sqrt(np.abs(-9.0 + (6.0 + x1))) - np.cos(9.0) * np.sin(x1))))))


def _formula20(x0, x1):
    return np.sqrt(np.abs(np.sqrt(np.abs(-4.0 + np.cos(x1) + np.sqrt(np.abs(np.sqrt(np.abs(x1 + x0 + np.sin(x1) + np.sqrt(np.abs(x1 - x0)))))) + (-2.0) + np.sqrt(np.abs(x1 + (-4.0) + np.sin(5.0 + x1)))))))


def _formula21(x0, x1):
    return ((np.cos(x1 * (5.0 - np.sqrt(np.abs(np.cos(x1))) * 3.0)) + x1) * x0 + (x0 * x0 - x1 * 0.0 - (-6.0) - np.cos(x0))) * (-(2.0 - (-np.sqrt(np.abs(x0))) - np.sin(np.cos(x0 * 0.0) - (-(x0 - 7.0)))))


def _formula22(x0, x1):
    return np.sin(np.sin(np.sin(np.sin(np.sqrt(np.abs(8.0 - x1))))) - np.sqrt(np.abs(np.sin(np.sin(np.sqrt(np.abs(x1))) * (x1 - (x1 + x0))) + (x0 - x1) - (-(x1 + x1))))) * (-np.sqrt(np.abs(4.0 * 6.0 + (np.sqrt(np.abs(-5.0 + (-2.0))) + (np.sqrt(np.abs(1.0)) + np.sin(x0)) - (-(x1 + (x0 - (-5.0))))))))


def _formula23(x0, x1):
    return np.sin(np.sqrt(np.abs(np.sqrt(np.abs(x1 + (x1 - x0 + (-9.0)) + x1 + (np.sin(-6.0) + (np.sqrt(np.abs(x0 - x0 - np.cos(x0 - x1))) - x0)))))))


def _formula24(x0, x1):
    return (-np.cos(np.sin(np.sin(np.cos(-x1 + (-x1) + np.cos(np.sin(x1)) + np.sqrt(np.abs(np.sin(np.sqrt(np.abs(x0)))))))))) * ((x1 - (8.0 + x0)) * (x1 * np.sqrt(np.abs(x1))))


def _formula25(x0, x1):
    return np.sqrt(np.abs(np.cos(-(-7.0)) * (np.sqrt(np.abs((-(x0 + (-10.0)) - np.sqrt(np.abs(x1 + (-5.0))) - x0) * np.sqrt(np.abs(x0)))) - (x0 - x0)))) - (np.cos(x0) + np.sin(-3.0))


def _formula26(x0, x1):
    return (8.0 - (-(np.sqrt(np.abs(np.cos(x1) - (-9.0 - x0))) - (-8.0)))) * np.sin(np.sqrt(np.abs(2.0 + x1 - (x0 + x1) - np.sqrt(np.abs(np.sqrt(np.abs(x1 - 5.0)))))))


def _formula27(x0, x1):
    return (np.sqrt(np.abs(-6.0)) - (np.sin(np.sin(x0 * x0)) + (np.cos(-x0) - np.cos(np.sin(x1))) - (-(-(x1 - x0 - (-(10.0 + 0.0) - np.cos(np.sqrt(np.abs(x0))) - x1)))))) * np.sin(np.sqrt(np.abs(-(x1 + 7.0 - np.sin(x1 - np.sqrt(np.abs(np.sqrt(np.abs(x0)))))) - (-3.0 - x0))))


def _formula28(x0, x1):
    return (np.sin(np.sqrt(np.abs(np.sqrt(np.abs(np.sqrt(np.abs(x1))))))) + np.sin((np.sqrt(np.abs(-(-2.0) - (np.sqrt(np.abs(x0 + 8.0)) - (np.sqrt(np.abs(x1)) + np.sqrt(np.abs(x1)))))) + x0) * np.cos(8.0))) * np.sin(np.sin(np.sqrt(np.abs(x0 + x1))) - np.sin(np.sqrt(np.abs(x1 - (-4.0)))))


def _formula29(x0, x1):
    return np.sin(np.sqrt(np.abs(np.sqrt(np.abs(x0)) + np.sqrt(np.abs(x1 - x0 - np.sin(-9.0))))))


def _formula30(x0, x1):
    return (x0 + np.sqrt(np.abs(np.sqrt(np.abs(x0 * (-4.0) + (-(x1 + x0 - (-3.0)))))))) * (np.sin(np.cos(-3.0) + (x0 - (-8.0))) * ((x0 + x0 - np.cos(-1.0 - x0)) * (np.sin(10.0) + (x0 - x0))))


def _formula31(x0, x1):
    return np.sqrt(np.abs(10.0 - np.sqrt(np.abs(np.sin(-(-4.0 - x1)))) + (np.sin(np.cos(x1) * (-x1)) - np.sqrt(np.abs(x0 + x0 - 9.0 * x1 - (x1 - 7.0 + np.sqrt(np.abs(np.sqrt(np.abs(x0 + x1))))))))))


def _formula32(x0, x1):
    return np.sqrt(np.abs(np.sqrt(np.abs(np.sqrt(np.abs(np.sqrt(np.abs(-5.0 - x0)))) * (x0 - 9.0) + (-np.sqrt(np.abs(np.sqrt(np.abs(x1 + x0)))))))))


def _formula33(x0, x1):
    return np.cos(np.sin(np.sqrt(np.abs(5.0 + x1))) - np.sqrt(np.abs(np.sqrt(np.abs(x1 - (-9.0) - (-8.0) + x1 * x0 - np.sqrt(np.abs(np.sin(-x1))))))))


def _formula34(x0, x1):
    return np.sin(np.sqrt(np.abs(-((np.sqrt(np.abs(np.sqrt(np.abs(x1 - 5.0)))) + np.cos(-4.0) * 2.0) * x0 - 5.0) + (-(-np.sqrt(np.abs(np.sqrt(np.abs(x1 - 5.0)))))))))


def _formula35(x0, x1):
    return np.sqrt(np.abs(np.sqrt(np.abs(np.sqrt(np.abs(-(5.0 + x1))))) * (-(np.sqrt(np.abs(x0 - (-6.0))) - x1 * (-np.cos(8.0))))))


def _formula36(x0, x1):
    return np.sin(np.sqrt(np.abs(5.0 + x1)) - np.cos(np.sqrt(np.abs(np.cos(x1) * (x0 - (-7.0)))) - (-4.0) * (-4.0)) * np.sin(-3.0))


def _formula37(x0, x1):
    return np.sin(np.sqrt(np.abs(np.sqrt(np.abs((7.0 - x1 - (-3.0 + x0)) * np.sqrt(np.abs(np.sqrt(np.abs(np.sqrt(np.abs(x1 - x0)) + x0)))))))))


def _formula38(x0, x1):
    return np.cos(-np.sqrt(np.abs(np.sqrt(np.abs(np.sin(np.sqrt(np.abs(x1 - 5.0))))) - x1 + x0)))


def _formula39(x0, x1):
    return np.sin(np.sqrt(np.abs(x0 - (x1 - x0) + (-np.sin(np.sqrt(np.abs(x0 - x1 + np.cos(x1))))) * (-np.sqrt(np.abs(10.0 - x0 + np.sin(x0)))))))


def _formula40(x0, x1):
    return (np.sqrt(np.abs(np.sin(x1))) + (np.cos(np.sin(-7.0)) - (-5.0) * (-x0))) * (-(x1 - x1) + x0 * x0 * (x1 + x1) - ((-x1) * np.sqrt(np.abs(x0 + (-5.0))) - 7.0 * (-(-8.0)))) * np.sqrt(np.abs(np.sqrt(np.abs(np.sqrt(np.abs(0.0)))) * (x0 + x0 - (-x1)) + (-(x1 - np.sqrt(np.abs(2.0 + x1)) * 5.0))))


def _formula41(x0, x1):
    return -(np.sqrt(np.abs(-(-(x1 - (-np.cos(x1)))) + x0)) - x0 * np.sin(np.sqrt(np.abs(x0)) + (-x0) + np.cos((-1.0) * x0)))


def _formula42(x0, x1):
    return np.cos((np.sin((-(-x1)) * np.cos(np.sqrt(np.abs(x1)))) - np.cos(-5.0) * (x0 - x1)) * ((np.cos(-x1) - np.cos(-5.0) * (1.0 - x1)) * np.sin(np.sqrt(np.abs(-x1)))))


def _formula43(x0, x1):
    return np.sqrt(np.abs(np.sqrt(np.abs((np.sin(np.cos(x0 + 4.0)) * x0 + (-6.0 + x0)) * ((-np.sin(np.sqrt(np.abs(5.0 - x1)))) * np.cos(np.sqrt(np.abs(np.cos(4.0))) + np.sqrt(np.abs(8.0 + x0)))))) + np.sqrt(np.abs(np.cos(-np.sqrt(np.abs(x0 - x1))) + (-(-6.0) - np.sqrt(np.abs(x0)))))))


def _formula44(x0, x1):
    return np.sin(np.sqrt(np.abs(np.sqrt(np.abs(-np.sqrt(np.abs(5.0 - x1)))))) + np.cos(np.sin(np.sqrt(np.abs(6.0 + x0)) - np.sqrt(np.abs(x1)) * np.cos(np.cos(x1) * 1.0)) + (-np.cos(np.sin(x0 * x0 * np.sqrt(np.abs(x0)) * (-(-x0)))))))


def _formula45(x0, x1):
    return np.sin(np.sqrt(np.abs(np.sqrt(np.abs(x1 - (x0 + (x1 - (-3.0)) * (-(-1.0 - x0) - (-4.0))))))))


def _formula46(x0, x1):
    return np.sin(np.sqrt(np.abs(np.sqrt(np.abs((-7.0 - np.cos(-(-4.0) - np.sin(x0))) * np.sin(np.sqrt(np.abs(np.cos(x0) + (-x0 - x1)))))))))


def _formula47(x0, x1):
    return np.sqrt(np.abs(x0)) * (x1 - x0) * np.sin(np.sqrt(np.abs(-6.0)) + x1 + (10.0 - x0 + np.sin(-x1)))


def _formula48(x0, x1):
    return ((np.sqrt(np.abs(x0 * np.cos(np.sin(x0)))) - (-5.0)) * (-x1 + x0 - (-x0 + np.sqrt(np.abs(-9.0)) + np.sin(-np.sin(6.0)))) - (-np.cos(np.sin(x1) - np.sqrt(np.abs(x1)))) * 5.0) * np.cos(x0 + np.cos(x0 - (-4.0) + np.sin(x1)))


def _formula49(x0, x1):
    return np.sqrt(np.abs(x0)) * (np.sin(7.0) * (-x1) * np.sin(np.cos(x1))) + (-np.sqrt(np.abs((-7.0) * (-x0) * (-x1 + np.sin(x0))))) + np.sin((-(x0 + (x1 * 2.0 - np.sin(5.0)))) * 7.0)


def _formula50(x0, x1):
    return np.sqrt(np.abs(np.sin(np.sin(-np.sqrt(np.abs(7.0 + x0)))))) * (np.sqrt(np.abs(x0 - x1)) - np.sqrt(np.abs(np.sin(x1)))) * np.sqrt(np.abs(np.cos(x0) + x1)) + np.cos(-np.cos(np.cos(x0)))


def _formula51(x0, x1):
    return np.sqrt(np.abs(x1)) - (2.0 + (3.0 - (8.0 + x1))) + np.sin(8.0) - (x0 + np.cos(-9.0)) - x0 - np.sin(np.cos(-5.0)) + (0.0 * (-x1) - np.cos(x0 - 10.0) - (-(x0 + x0) + 7.0)) * (-(np.sqrt(np.abs(4.0)) - x1))


def _formula52(x0, x1):
    return np.sqrt(np.abs(-x1)) * x0 * np.sin((x0 - x0) * (x0 + x1) + (8.0 + x1 + np.cos(10.0))) * (x1 * x0 - (-9.0)) + x1


def _formula53(x0, x1):
    return (np.sin(-np.sqrt(np.abs(x1 + np.sin(x0 + x0))) + 2.0) - np.sin(np.sqrt(np.abs(np.sqrt(np.abs(np.sqrt(np.abs(x1)) - np.sqrt(np.abs(x0)) + 3.0))))) * x0) * np.cos(np.sqrt(np.abs(x1)))


def _formula54(x0, x1):
    return np.sqrt(np.abs(np.sin(np.sqrt(np.abs(x0 + (-5.0)))) * x1)) + (np.cos(np.sqrt(np.abs(np.sqrt(np.abs(x1 + x0))))) + (-2.0) + np.cos(np.sqrt(np.abs(-2.0)))) * np.sqrt(np.abs(np.cos((-3.0) * 6.0) - np.cos(-3.0 - np.sin(x0))))


def _formula55(x0, x1):
    return ((-(x0 - x1)) * np.sqrt(np.abs(x1)) - np.cos(x0)) * (np.sin(-np.cos(x1)) * (-(x1 * x1 * (x0 * x0)))) + np.sin(-np.cos(x1) + np.sqrt(np.abs(-2.0)) + np.sin(-5.0)) * (np.sqrt(np.abs(-(x0 + 2.0))) * np.sin(2.0))


def _formula56(x0, x1):
    return np.sin(np.sqrt(np.abs(-(np.sqrt(np.abs(x0 - np.sqrt(np.abs(x0)))) - x0 * np.sqrt(np.abs(x1)) * np.sin(x0))))) * (np.sqrt(np.abs(-8.0)) - (-(np.sin(np.sqrt(np.abs(-(x1 * x0)))) * (-(-np.sin(x1))) + (np.cos(x1) - (-(x0 + x1) + np.sin(np.cos(x0)))))) - np.sin(x0 + np.sin(np.sin(np.sqrt(np.abs(-2.0))))))


def _formula57(x0, x1):
    return np.sqrt(np.abs(np.sqrt(np.abs(np.sqrt(np.abs(-np.cos(x0 - np.cos(x0 + x0) - np.sqrt(np.abs(-(-10.0)))))) + np.sqrt(np.abs(np.sqrt(np.abs(x1 + x0))))))))


def _formula58(x0, x1):
    return np.sin(np.sqrt(np.abs(np.sqrt(np.abs(np.cos(x1) + x1)) + np.sqrt(np.abs((np.sqrt(np.abs(x1)) + x1 * x0 * (-(-x0)) * x0) * np.cos(5.0))))))


def _formula59(x0, x1):
    return np.sin(np.sqrt(np.abs(x0 + (x1 + (np.sin(x1 - 4.0) + np.sin(10.0 * x1) - np.sin(np.sqrt(np.abs(x1 + x0))) + np.sin(np.sqrt(np.abs(8.0))) * np.cos(np.sqrt(np.abs(x0))))))))


def _formula60(x0, x1):
    return np.sqrt(np.abs(np.sqrt(np.abs(np.sqrt(np.abs(np.sqrt(np.abs(x0 + x1)))) * (-9.0 - np.cos(x1 + 10.0 * 4.0) + x0) - np.sin(np.cos(10.0)))) + np.sin(np.sqrt(np.abs(np.sqrt(np.abs(9.0)) + (-x0))))))


def _formula61(x0, x1):
    return np.sin(np.sin(np.sin(-(-x1 - (np.cos(np.sqrt(np.abs(x1 - (-7.0 + x0)))) - x0))))) * (x1 - x0)


def _formula62(x0, x1):
    return np.sin(np.sin(np.cos(np.sin(np.cos(np.sin(np.cos(1.0) + np.cos(x0)))) * 10.0) + np.sin(np.cos(x1)))) * (x0 + x1)


def _formula63(x0, x1):
    return (np.cos(x1) + np.sqrt(np.abs(x0)) - (x0 - np.sin(np.sin(x0 - x1) + (-7.0)) * (np.sqrt(np.abs(x0)) * x1))) * (-x1)


def _formula64(x0, x1):
    return x0 * (np.cos(x0) * (x0 * x1 - 4.0 - x0 + 1.0) + (1.0 - x1) + np.sin(x1))


def _formula65(x0, x1):
    return (x0 - x1) * np.sin(np.sin(np.sin(np.cos(np.cos(x0) * np.sqrt(np.abs(x1)) + np.sqrt(np.abs(np.sqrt(np.abs(x0)))) * (np.cos(x1) + np.cos(4.0))))))


def _formula66(x0, x1):
    return np.sin(-9.0 - x0 + x0 + np.sin(-x0 - x1) + np.sin(np.sin(np.cos(x1)))) * (x1 + x0 - 1.0)


def _formula67(x0, x1):
    return -(np.sqrt(np.abs(np.cos(np.cos(x0)))) - np.cos(np.sin(np.sqrt(np.abs(-10.0 - x1)) - np.cos(x0)) * np.sqrt(np.abs(x1 - x0))))


def _formula68(x0, x1):
    return ((x1 + 1.0) * x0 + 24.0) * (np.sin(10.0) + np.sin(np.sin(x0 + x1)))


def _formula69(x0, x1):
    return (x1 + x0) * np.sin(np.sin(np.sqrt(np.abs(x0 + 5.0))) - (x1 + x0)) * (-(x0 + x1)) - (x1 + x0)


def _formula70(x0, x1):
    return -((10.0 - x1 * x0) * np.sin(np.sqrt(np.abs(-10.0 + x0)) * 7.0 - (-4.0 - x1)))


def _formula71(x0, x1):
    return np.sin(np.cos(np.sin(x0 - (np.sin(x0 * np.cos(np.cos(-7.0))) + x1)) + x1)) * (x0 - x1)


def _formula72(x0, x1):
    return -(np.sin(np.cos(-4.0) * (np.sqrt(np.abs(x0)) * x1)) * (x0 - (x1 - x0) * (x1 - x0)))


def _formula73(x0, x1):
    return -(np.sqrt(np.abs(x0 - x1)) * np.sin(-10.0 - np.sin(x0 * np.sqrt(np.abs(np.sqrt(np.abs(4.0 + np.cos(x1) * np.sqrt(np.abs(7.0)))))))))


def _formula74(x0, x1):
    return np.sin(np.sin(x0 - (np.sqrt(np.abs(x0 - (-5.0))) - np.sqrt(np.abs(3.0 * x0)) - x1))) * (x0 + x1)


def _formula75(x0, x1):
    return np.sin(np.cos(x1 - np.cos(np.sin(x1 - x0 + np.sin(1.0)) - x0))) * (x1 + (x0 + np.sin(x0)))


def _formula76(x0, x1):
    return np.sqrt(np.abs(np.sqrt(np.abs(x1)) - np.cos(x0 * np.cos(x1)) - np.cos(x1 * np.cos(x0)) - 6.0 + np.sqrt(np.abs(x0)) - 4.0))


def _formula77(x0, x1):
    return np.cos(np.sin(np.sin(-7.0)) + np.sin(x1 * 17.0 * 5.0)) * np.sqrt(np.abs(x1 - (-4.0))) * (x0 - (-6.0))


def _formula78(x0, x1):
    return np.cos(x1 * (np.sin(7.0 - np.sin(x0)) * np.sin(x1))) - np.sqrt(np.abs(np.sqrt(np.abs(np.sqrt(np.abs(x0))))))


def _formula79(x0, x1):
    return np.sin(np.sqrt(np.abs(np.sqrt(np.abs(5.0 * (10.0 * np.sin(x0)))))))


def _formula80(x0, x1):
    return np.sqrt(np.abs(np.sin(np.sin(np.cos(np.cos(x0 * (-4.0) * (-8.0)))))))


def _formula81(x0, x1):
    return np.cos(np.cos(np.sin((-x1) * (-56.0))))


def _formula82(x0, x1):
    return np.sqrt(np.abs(np.sqrt(np.abs(-5.0 + (3.0 + x1 + x0)))))


def _formula83(x0, x1):
    return np.sqrt(np.abs(x1 + (x0 - 4.0)))


def _formula84(x0, x1):
    return np.sqrt(np.abs(np.sin(np.sqrt(np.abs(np.sqrt(np.abs(8.0 * (x1 - x0)))))) * (x1 + x1 + x0)))


def _formula85(x0, x1):
    return -np.cos(np.sqrt(np.abs(10.0 * np.sqrt(np.abs(-7.0 + x0)))))


def _formula86(x0, x1):
    return np.sin(np.sin(x0 * np.cos(-5.0)))


def _formula87(x0, x1):
    return x1 * (-x0) + (-(5.0 - x0 - (x0 - 2.0)) - (-x0 - x1 * x1))


def _formula88(x0, x1):
    return np.sqrt(np.abs(np.sqrt(np.abs(np.sqrt(np.abs(x1))))))


def _formula89(x0, x1):
    return np.sqrt(np.abs(np.sqrt(np.abs(np.sqrt(np.abs(np.sqrt(np.abs(x1))))))))


def _formula90(x0, x1):
    return np.sin(np.sqrt(np.abs(np.sqrt(np.abs(np.sqrt(np.abs(x1)))))))


def _formula91(x0, x1):
    return (np.sqrt(np.abs(2.0)) * x0 + np.sqrt(np.abs(5.0 - (x1 - 1.0)))) * np.sin(np.cos(x0 * 5.0))


def _formula92(x0, x1):
    return np.cos(np.sin(x0) * (np.sin(x0 + 2.0) * np.sqrt(np.abs(np.sqrt(np.abs(x0 - (np.sin(x0) - np.sqrt(np.abs(-3.0)) + np.sqrt(np.abs(x1 + 9.0)))))))))


def _formula93(x0, x1):
    return np.sin(np.sqrt(np.abs((np.sin(x0) + np.cos(x0)) * np.sqrt(np.abs((np.cos(x0) * (x0 + x1) - 9.0) * x0)))))


def _formula94(x0, x1):
    return np.sin(np.sin(3.0 * np.sin(x0 + x0))) - np.sqrt(np.abs(np.sqrt(np.abs(-9.0 - (x0 * (-8.0) - x1)))))


def _formula95(x0, x1):
    return np.sin(x0 + x0) * ((2.0 - np.sqrt(np.abs(-10.0 + x1)) + x0 - (-1.0)) * np.sin(-x0))


def _formula96(x0, x1):
    return np.sqrt(np.abs(x1 - x0 * (-5.0))) * np.sin(np.sin(np.sin(np.sin(np.sin(np.sin(np.sin(np.cos(x0)))))) * x0))


def _formula97(x0, x1):
    return (np.sqrt(np.abs(4.0 + (-x0 - np.sqrt(np.abs(12.0 + x1))))) - (-4.0)) * np.cos(np.cos(np.sqrt(np.abs(x0)) - x0) * (-3.0))


def _formula98(x0, x1):
    return np.cos(x1) * (-6.0 + (np.sin(x1) * x1 * x1 - x0)) * (np.sin(x1) * x1)


def _formula99(x0, x1):
    return (x0 - np.sin(x1) * ((x1 + x1) * np.sin(x1)) - np.sqrt(np.abs(np.cos(1.0))) * x0) * np.cos(x1)


def _formula100(x0, x1):
    return (x1 * (np.sin(x0) * np.cos(x0)) + np.cos(x0 - np.sqrt(np.abs(x0))) * (x0 * x0)) * np.cos(x0)


def _formula101(x0, x1):
    return np.cos(-8.0) * np.sqrt(np.abs(x1 + x0 + 3.0)) - np.sin((-np.cos(x1)) * x1)


def _formula102(x0, x1):
    return np.sqrt(np.abs(np.cos(np.sqrt(np.abs(np.sqrt(np.abs(-3.0 + (x0 - (x1 + x1))))))) + 9.0)) - np.cos(1.0 + np.sin(x1 * np.cos(x1)))


def _formula103(x0, x1):
    return -np.sqrt(np.abs(np.sqrt(np.abs(x1 + (x1 + x0))) - np.cos(x1))) - np.sin(x1 * np.sin(np.cos(x1)))


def _formula104(x0, x1):
    return (x1 - (-9.0) + (x0 + x0)) * (np.sqrt(np.abs(np.cos(2.0))) + np.cos(x0))


def _formula105(x0, x1):
    return np.sin(x1 * np.sin(np.cos(x1))) * (np.sin(np.sqrt(np.abs(x1)) - (-6.0)) + np.sin(4.0)) * np.sqrt(np.abs((x1 - (x0 - x1)) * x1))


def _formula106(x0, x1):
    return np.sin(np.sqrt(np.abs(np.sqrt(np.abs(8.0 - ((-4.0) * x0 + np.cos(x0) - x1 + x0))))))


def _formula107(x0, x1):
    return np.sin(np.sqrt(np.abs(np.sqrt(np.abs(x1 - x0 * (-1.0) - (np.sin(x0 - 3.0) + (-7.0 - x1)) + x0)))))


def _formula108(x0, x1):
    return (np.sqrt(np.abs(x1 * x1)) + x1) * np.sin(x1 * np.sin(x1)) - np.sqrt(np.abs(x0 - x1))


def _formula109(x0, x1):
    return np.cos(-np.cos(np.sin(np.cos(np.cos(x1)))) - np.cos(1.0 + x0))


def _formula110(x0, x1):
    return np.sin((-2.0) * (7.0 - (np.cos(x0 + x0) + 1.0) - x0)) * (7.0 - (np.sin(np.cos(x1)) + x0))


def _formula111(x0, x1):
    return (5.0 + x0) * (np.sqrt(np.abs(np.cos(x1 + (-2.0)))) - np.sin(np.sin(np.cos(x0) * (x1 - 5.0))))


def _formula112(x0, x1):
    return np.sqrt(np.abs(x1))


def _formula113(x0, x1):
    return np.sqrt(np.abs(x0))


def _formula114(x0, x1):
    return np.sqrt(np.abs(x0))


def _formula115(x0, x1):
    return x0


def _formula116(x0, x1):
    return x0


def _formula117(x0, x1):
    return x0


def _formula118(x0, x1):
    return np.cos(x0)


def _formula119(x0, x1):
    return np.cos(np.sin(np.sqrt(np.abs(x0))))


def _formula120(x0, x1):
    return np.sin(1.0 - x0)


def _formula121(x0, x1):
    return np.cos(x1) * (x1 + np.cos(x1) * x1) - np.sqrt(np.abs(np.sqrt(np.abs(x1 - x0 + np.sqrt(np.abs(-3.0))))))


def _formula122(x0, x1):
    return x0 * x0 * (x0 * x0) * (x0 + np.cos(-1.0) * x1 + 2.0) * (-np.cos(x0))


def _formula123(x0, x1):
    return (-np.cos(x0 - np.sin((-np.cos(x0)) * x0))) * (x0 * 7.0 - (-7.0) - (x1 + x1)) - x1


# name: (function, its number of variables, dimension, lower bound, upper bound)
FUNCTIONS = {
    'h1': (_formula1, 2, 2, -5.0, 5.0),
    'h2': (_formula2, 2, 2, -5.0, 5.0),
    'h3': (_formula3, 2, 2, -5.0, 5.0),
    'h4': (_formula4, 2, 2, -5.0, 5.0),
    'h5': (_formula5, 2, 2, -5.0, 5.0),
    'h6': (_formula6, 2, 2, -5.0, 5.0),
    'h7': (_formula7, 2, 2, -5.0, 5.0),
    'h8': (_formula8, 2, 2, -5.0, 5.0),
    'h9': (_formula9, 2, 2, -5.0, 5.0),
    'h10': (_formula10, 2, 2, -5.0, 5.0),
    'h11': (_formula11, 2, 2, -5.0, 5.0),
    'h12': (_formula12, 2, 2, -5.0, 5.0),
    'h13': (_formula13, 2, 2, -5.0, 5.0),
    'h14': (_formula14, 2, 2, -5.0, 5.0),
    'h15': (_formula15, 2, 2, -5.0, 5.0),
    'h16': (_formula16, 2, 2, -5.0, 5.0),
    'h17': (_formula17, 2, 2, -5.0, 5.0),
    'h18': (_formula18, 2, 2, -5.0, 5.0),
    'h19': (_formula19, 2, 2, -5.0, 5.0),
    'h20': (_formula20, 2, 2, -5.0, 5.0),
    'h21': (_formula21, 2, 2, -5.0, 5.0),
    'h22': (_formula22, 2, 2, -5.0, 5.0),
    'h23': (_formula23, 2, 2, -5.0, 5.0),
    'h24': (_formula24, 2, 2, -5.0, 5.0),
    'h25': (_formula25, 2, 2, -5.0, 5.0),
    'h26': (_formula26, 2, 2, -5.0, 5.0),
    'h27': (_formula27, 2, 2, -5.0, 5.0),
    'h28': (_formula28, 2, 2, -5.0, 5.0),
    'h29': (_formula29, 2, 2, -5.0, 5.0),
    'h30': (_formula30, 2, 2, -5.0, 5.0),
    'h31': (_formula31, 2, 2, -5.0, 5.0),
    'h32': (_formula32, 2, 2, -5.0, 5.0),
    'h33': (_formula33, 2, 2, -5.0, 5.0),
    'h34': (_formula34, 2, 2, -5.0, 5.0),
    'h35': (_formula35, 2, 2, -5.0, 5.0),
    'h36': (_formula36, 2, 2, -5.0, 5.0),
    'h37': (_formula37, 2, 2, -5.0, 5.0),
    'h38': (_formula38, 2, 2, -5.0, 5.0),
    'h39': (_formula39, 2, 2, -5.0, 5.0),
    'h40': (_formula40, 2, 2, -5.0, 5.0),
    'h41': (_formula41, 2, 2, -5.0, 5.0),
    'h42': (_formula42, 2, 2, -5.0, 5.0),
    'h43': (_formula43, 2, 2, -5.0, 5.0),
    'h44': (_formula44, 2, 2, -5.0, 5.0),
    'h45': (_formula45, 2, 2, -5.0, 5.0),
    'control1': (_formula46, 2, 2, -5.0, 5.0),  # not confirmed
    'control2': (_formula47, 2, 2, -5.0, 5.0),  # not confirmed
    'control3': (_formula48, 2, 2, -5.0, 5.0),  # not confirmed
    'control4': (_formula49, 2, 2, -5.0, 5.0),  # not confirmed
    'control5': (_formula50, 2, 2, -5.0, 5.0),  # not confirmed
    'control6': (_formula51, 2, 2, -5.0, 5.0),  # not confirmed
    'control7': (_formula52, 2, 2, -5.0, 5.0),  # not confirmed
    'control8': (_formula53, 2, 2, -5.0, 5.0),  # not confirmed
    'control9': (_formula54, 2, 2, -5.0, 5.0),  # not confirmed
    'control10': (_formula55, 2, 2, -5.0, 5.0),  # not confirmed
    'control11': (_formula56, 2, 2, -5.0, 5.0),  # not confirmed
    'control12': (_formula57, 2, 2, -5.0, 5.0),  # not confirmed
    'control13': (_formula58, 2, 2, -5.0, 5.0),  # not confirmed
    'control14': (_formula59, 2, 2, -5.0, 5.0),  # not confirmed
    'control15': (_formula60, 2, 2, -5.0, 5.0),  # not confirmed
    'de/differ/differ/1': (_formula61, 2, 2, -5.0, 5.0),
    'de/differ/differ/2': (_formula62, 2, 2, -5.0, 5.0),
    'de/differ/differ/3': (_formula63, 2, 2, -5.0, 5.0),
    'de/differ/differ/4': (_formula64, 2, 2, -5.0, 5.0),
    'de/differ/differ/5': (_formula65, 2, 2, -5.0, 5.0),
    'de/differ/differ/6': (_formula66, 2, 2, -5.0, 5.0),
    'de/differ/differ/7': (_formula67, 2, 2, -5.0, 5.0),
    'de/differ/differ/8': (_formula68, 2, 2, -5.0, 5.0),
    'de/differ/differ/9': (_formula69, 2, 2, -5.0, 5.0),
    'de/differ/differ/10': (_formula70, 2, 2, -5.0, 5.0),
    'de/differ/differ/11': (_formula71, 2, 2, -5.0, 5.0),
    'de/differ/differ/12': (_formula72, 2, 2, -5.0, 5.0),
    'de/differ/differ/13': (_formula73, 2, 2, -5.0, 5.0),
    'de/differ/differ/14': (_formula74, 2, 2, -5.0, 5.0),
    'de/differ/differ/15': (_formula75, 2, 2, -5.0, 5.0),
    'de/differ_mirrored/differ/1': (_formula76, 2, 2, -5.0, 5.0),
    'de/differ_mirrored/differ/2': (_formula77, 2, 2, -5.0, 5.0),
    'de/differ_mirrored/differ/3': (_formula78, 2, 2, -5.0, 5.0),
    'de/wins/first-wins/1': (_formula79, 2, 2, -5.0, 5.0),
    'de/wins/first-wins/2': (_formula80, 2, 2, -5.0, 5.0),
    'de/wins/first-wins/3': (_formula81, 2, 2, -5.0, 5.0),
    'de/wins/second-wins/1': (_formula82, 2, 2, -5.0, 5.0),
    'de/wins/second-wins/2': (_formula83, 2, 2, -5.0, 5.0),
    'de/wins/second-wins/3': (_formula84, 2, 2, -5.0, 5.0),
    'de/wins_10d/first-wins/1': (_formula85, 2, 10, -5.0, 5.0),
    'de/wins_10d/first-wins/2': (_formula86, 2, 10, -5.0, 5.0),
    'de/wins_10d/first-wins/3': (_formula87, 2, 10, -5.0, 5.0),
    'de/wins_10d/second-wins/1': (_formula88, 2, 10, -5.0, 5.0),
    'de/wins_10d/second-wins/2': (_formula89, 2, 10, -5.0, 5.0),
    'de/wins_10d/second-wins/3': (_formula90, 2, 10, -5.0, 5.0),
    'shade_cma_textbook/differ/differ/1': (_formula91, 2, 2, -5.0, 5.0),
    'shade_cma_textbook/differ/differ/2': (_formula92, 2, 2, -5.0, 5.0),
    'shade_cma_textbook/differ/differ/3': (_formula93, 2, 2, -5.0, 5.0),
    'shade_cma_textbook/differ/differ/4': (_formula94, 2, 2, -5.0, 5.0),
    'shade_cma_textbook/differ/differ/5': (_formula95, 2, 2, -5.0, 5.0),
    'shade_cma_textbook/differ/differ/6': (_formula96, 2, 2, -5.0, 5.0),
    'shade_cma_textbook/differ/differ/7': (_formula97, 2, 2, -5.0, 5.0),
    'shade_cma_textbook/differ/differ/8': (_formula98, 2, 2, -5.0, 5.0),
    'shade_cma_textbook/differ/differ/9': (_formula99, 2, 2, -5.0, 5.0),
    'shade_cma_textbook/differ/differ/10': (_formula100, 2, 2, -5.0, 5.0),
    'shade_cma_textbook/differ/differ/11': (_formula101, 2, 2, -5.0, 5.0),
    'shade_cma_textbook/differ/differ/12': (_formula102, 2, 2, -5.0, 5.0),
    'shade_cma_textbook/differ/differ/13': (_formula103, 2, 2, -5.0, 5.0),
    'shade_cma_textbook/differ/differ/14': (_formula104, 2, 2, -5.0, 5.0),
    'shade_cma_textbook/differ/differ/15': (_formula105, 2, 2, -5.0, 5.0),
    'shade_cma_textbook/differ_mirrored/differ/1': (_formula106, 2, 2, -5.0, 5.0),
    'shade_cma_textbook/differ_mirrored/differ/2': (_formula107, 2, 2, -5.0, 5.0),
    'shade_cma_textbook/differ_mirrored/differ/3': (_formula108, 2, 2, -5.0, 5.0),
    'shade_cma_textbook/wins/first-wins/1': (_formula109, 2, 2, -5.0, 5.0),
    'shade_cma_textbook/wins/first-wins/2': (_formula110, 2, 2, -5.0, 5.0),
    'shade_cma_textbook/wins/first-wins/3': (_formula111, 2, 2, -5.0, 5.0),
    'shade_cma_textbook/wins/second-wins/1': (_formula112, 2, 2, -5.0, 5.0),
    'shade_cma_textbook/wins/second-wins/2': (_formula113, 2, 2, -5.0, 5.0),
    'shade_cma_textbook/wins/second-wins/3': (_formula114, 2, 2, -5.0, 5.0),
    'shade_cma_textbook/wins_10d/first-wins/1': (_formula115, 2, 10, -5.0, 5.0),
    'shade_cma_textbook/wins_10d/first-wins/2': (_formula116, 2, 10, -5.0, 5.0),
    'shade_cma_textbook/wins_10d/first-wins/3': (_formula117, 2, 10, -5.0, 5.0),
    'shade_cma_textbook/wins_10d/second-wins/1': (_formula118, 2, 10, -5.0, 5.0),
    'shade_cma_textbook/wins_10d/second-wins/2': (_formula119, 2, 10, -5.0, 5.0),
    'shade_cma_textbook/wins_10d/second-wins/3': (_formula120, 2, 10, -5.0, 5.0),
    'saturate_mirror/differ_few/differ/1': (_formula121, 2, 2, -5.0, 5.0),
    'saturate_mirror/differ_few/differ/2': (_formula122, 2, 2, -5.0, 5.0),
    'saturate_mirror/differ_few/differ/3': (_formula123, 2, 2, -5.0, 5.0),
}


def make(name, instance=0, dim=None, shift=None):
    """A function of one point or of an (n, dim) array, with the attributes dim, lower and upper.

    Instance 0 of a formula is the formula itself. Any other is f(x - f.offset), with each coordinate of
    the offset uniform in +-shift, which is 1% of the box unless you say otherwise. In more dimensions
    than it has variables, a formula is averaged over all windows of neighbouring coordinates.
    """
    function, k, own_dim, lower, upper = FUNCTIONS[name]
    dim = dim or own_dim
    if dim < (k or 2):
        raise ValueError(f"{name} needs at least {k or 2} dimensions.")

    def f(x):
        x = np.asarray(x, dtype=float)
        if x.shape[-1:] != (dim,):
            raise ValueError(f"Points need {dim} coordinates, not the shape {x.shape}.")
        windows = [(x - f.offset)[..., i : dim - k + 1 + i] for i in range(k)]
        return np.broadcast_to(function(*windows), windows[0].shape).mean(axis=-1)

    f.dim, f.lower, f.upper = dim, lower, upper
    shift = (upper - lower) / 100 if shift is None else shift
    f.offset = np.random.default_rng(instance).uniform(-shift, shift, dim) if instance else np.zeros(dim)
    f.optimum = None
    return f
