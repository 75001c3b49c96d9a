using System.Buffers.Binary;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

[assembly: DisableRuntimeMarshalling]

namespace Swb.Interop;

/// <summary>The checks on the native library: once on its file and version, and on the code of every call.</summary>
internal static unsafe class Library
{
    private static bool isChecked;

    public static void CheckVersion()
    {
        if (isChecked)
        {
            return;
        }

        if (IsCutShort())
        {
            throw new SwbException(ErrorKind.Library, $"the native library {FileName} is cut short");
        }

        uint version;
        try
        {
            version = Native.swb_version();
        }
        catch (Exception error)
            when (error is DllNotFoundException or EntryPointNotFoundException or BadImageFormatException)
        {
            var message = $"the native library {FileName} is missing, or is not made for this system";
            throw new SwbException(ErrorKind.Library, message, error);
        }

        var (major, minor) = (version >> 16, (int)(version & 0xFFFF));
        if (major != Native.SWB_VERSION_MAJOR || minor < (int)Native.SWB_VERSION_MINOR)
        {
            throw new SwbException(
                ErrorKind.Library,
                $"the native library {FileName} has version {major}.{minor}, and " +
                $"version {Native.SWB_VERSION_MAJOR}.{Native.SWB_VERSION_MINOR} is needed");
        }

        isChecked = true;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void Check(this SwbStatus status)
    {
        if (status != SwbStatus.SwbOk)
        {
            Throw(status);
        }
    }

    public static string? Text(byte* text) => Marshal.PtrToStringUTF8((nint)text);

    private static string FileName =>
        OperatingSystem.IsWindows() ? "swb_ffi.dll" : OperatingSystem.IsMacOS() ? "libswb_ffi.dylib" : "libswb_ffi.so";

    /// <summary>
    /// Whether the library beside this assembly is only the start of an ELF file, as after a broken upload. Linux maps
    /// such a file without complaint, and then kills the process with a signal that cannot be caught.
    /// </summary>
    private static bool IsCutShort()
    {
        var folder = Path.GetDirectoryName(typeof(Library).Assembly.Location) ?? AppContext.BaseDirectory;
        try
        {
            using var file = File.OpenRead(Path.Combine(folder, FileName));
            Span<byte> header = stackalloc byte[64];
            file.ReadExactly(header);
            if (header is not [0x7F, (byte)'E', (byte)'L', (byte)'F', 2, 1, ..])
            {
                return false;
            }

            // The file is 64-bit and little-endian. A linker puts the table of sections after all that is loaded.
            var table = BinaryPrimitives.ReadInt64LittleEndian(header[40..]);
            long entryBytes = BinaryPrimitives.ReadUInt16LittleEndian(header[58..]);
            long entries = BinaryPrimitives.ReadUInt16LittleEndian(header[60..]);
            return table > file.Length - entries * entryBytes;
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException)
        {
            // The runtime finds it elsewhere, or refuses it.
            return false;
        }
    }

    private static void Throw(SwbStatus status) =>
        throw new SwbException((ErrorKind)status, Text(Native.swb_last_error()) ?? "");
}
