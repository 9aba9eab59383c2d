"""Windows' way to keep a process and all its descendants together: a job object."""

import ctypes
import struct
from typing import Any

_ACCOUNTS, _LIMITS = 1, 9  # JobObjectBasicAccountingInformation, JobObjectExtendedLimitInformation
_KILL_ON_JOB_CLOSE = 0x2000
_SET_QUOTA_AND_TERMINATE = 0x0101
# Two times, the flags, and limits that stay 0: 144 bytes, or 112 in a 32-bit Python.
_LIMITS_LAYOUT = "qqI 2PIPII0q 6Q 4P"


class WindowsJob:
    """Its processes end when it is closed, or when we do, however we end. Elsewhere it is empty."""

    def __init__(self) -> None:
        self._kernel: Any = None

    def add(self, pid: int) -> None:
        """If Windows refuses, the job stays empty, and the family is found by its parents."""
        if not hasattr(ctypes, "WinDLL"):
            return
        kernel = self._kernel = ctypes.WinDLL("kernel32")
        kernel.CreateJobObjectW.restype = kernel.OpenProcess.restype = ctypes.c_void_p
        self._handle = ctypes.c_void_p(kernel.CreateJobObjectW(None, None))
        limits = struct.pack(_LIMITS_LAYOUT, 0, 0, _KILL_ON_JOB_CLOSE, *[0] * 16)
        kernel.SetInformationJobObject(self._handle, _LIMITS, limits, len(limits))
        process = ctypes.c_void_p(kernel.OpenProcess(_SET_QUOTA_AND_TERMINATE, False, pid))
        kernel.AssignProcessToJobObject(self._handle, process)
        kernel.CloseHandle(process)

    def seconds(self) -> float:
        """The CPU time of its processes, with those that have ended."""
        accounts = ctypes.create_string_buffer(48)  # it starts with user and kernel time
        if self._kernel:
            self._kernel.QueryInformationJobObject(self._handle, _ACCOUNTS, accounts, 48, None)
        return float(sum(struct.unpack_from("qq", accounts))) / 10**7

    def close(self) -> None:
        if self._kernel:
            self._kernel.CloseHandle(self._handle)
            self._kernel = None
