using System;
using System.Runtime.InteropServices;
using System.Text;

namespace SwbPlugin
{
    /// <summary>A failure whose message names the cause and the remedy.</summary>
    internal sealed class PluginException : Exception
    {
        public PluginException(string message) : base(message)
        {
        }

        /// <summary>The library has refused what one search gave it, and can go on with others.</summary>
        public bool IsRefusal { get; set; }
    }

    /// <summary>The checks on the native library: once on its version, and on the code of every call.</summary>
    internal static class Library
    {
        public const string Reinstall = "Run 'swb plugin install' again";

        /// <summary>Takes the functions of a loaded library. It gives zero for a name that it lacks.</summary>
        public static void Bind(Func<string, IntPtr> addressOf)
        {
            // The version is the first function, and says why another may be missing.
            Native.Bind((name, type) =>
            {
                var address = addressOf(name);
                if (address == IntPtr.Zero)
                {
                    throw new PluginException("the native library has no " + name + ". " + Reinstall);
                }

                var function = Marshal.GetDelegateForFunctionPointer(address, type);
                if (function is Native.swb_version_type)
                {
                    CheckVersion(((Native.swb_version_type)function)());
                }

                return function;
            });
        }

        public static void Check(SwbStatus status)
        {
            if (status != SwbStatus.SwbOk)
            {
                throw Failure(status);
            }
        }

        private static void CheckVersion(uint version)
        {
            uint major = version >> 16, minor = version & 0xFFFF;
            if (major != Native.SWB_VERSION_MAJOR || minor < Native.SWB_VERSION_MINOR)
            {
                throw new PluginException(
                    "the native library has version " + major + "." + minor + ", and version " +
                    Native.SWB_VERSION_MAJOR + "." + Native.SWB_VERSION_MINOR + " is needed. " + Reinstall);
            }
        }

        private static PluginException Failure(SwbStatus status)
        {
            var text = Native.swb_last_error();
            var length = 0;
            while (Marshal.ReadByte(text, length) != 0)
            {
                length++;
            }

            var bytes = new byte[length];
            Marshal.Copy(text, bytes, 0, length);
            var isRefusal = status == SwbStatus.SwbSceneError || status == SwbStatus.SwbInvalidArgument;
            return new PluginException(Encoding.UTF8.GetString(bytes)) { IsRefusal = isRefusal };
        }
    }
}
