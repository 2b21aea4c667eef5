"""A Windows job object, which holds a process and all that it starts, as a process group would."""

import ctypes
import struct
import sys

import psutil

assert sys.platform == "win32"

SUSPENDED = 0x4  # a creation flag, so that a process starts nothing before it is in the job
_EXTENDED_LIMITS, _KILL_ON_CLOSE = 9, 0x2000
_LIMITS = struct.pack("16xI124x", _KILL_ON_CLOSE)  # JOBOBJECT_EXTENDED_LIMIT_INFORMATION
_SET_QUOTA_AND_TERMINATE = 0x0101

_kernel = ctypes.WinDLL("kernel32")
_kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = ctypes.c_void_p


class Job:
    """Its processes end when it is closed, which Windows does too if we are killed."""

    def __init__(self, suspended: psutil.Process) -> None:
        self._handle = ctypes.c_void_p(_kernel.CreateJobObjectW(None, None))
        _kernel.SetInformationJobObject(self._handle, _EXTENDED_LIMITS, _LIMITS, len(_LIMITS))
        process = _kernel.OpenProcess(_SET_QUOTA_AND_TERMINATE, False, suspended.pid)
        _kernel.AssignProcessToJobObject(self._handle, ctypes.c_void_p(process))
        _kernel.CloseHandle(ctypes.c_void_p(process))
        suspended.resume()

    def close(self) -> None:
        _kernel.CloseHandle(self._handle)
        self._handle = ctypes.c_void_p()
