import subprocess
import sys

SYMBOL = """
import numba
import nmaw.models.sampler.compilation

function = numba.njit("float64(float64)")(lambda x: x)
print(function.overloads[function.signatures[0]].fndesc.llvm_func_name)
"""


def test_two_processes_never_give_compiled_functions_the_same_symbol():
    """Else a process that loads both from the disk cache runs one model's density for the other."""
    first, second = (subprocess.check_output([sys.executable, "-c", SYMBOL]) for _ in range(2))
    assert first != second
