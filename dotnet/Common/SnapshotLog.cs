using System;
using System.Collections.Generic;

namespace SwbPlugin
{
    /// <summary>A fault would come back at every save, so each is logged once.</summary>
    internal static class SnapshotLog
    {
        private static readonly List<string> Logged = new List<string>();

        /// <summary>Does work whose errors must go no further. Returns what went wrong, or else null.</summary>
        public static string Attempt(string failure, Action work)
        {
            try
            {
                work();
                return null;
            }
            catch (Exception error)
            {
                return WarnOnce(failure, error);
            }
        }

        /// <summary>Notes that a fault is over, so that it is logged again if it comes back.</summary>
        public static void Forget(string outcome)
        {
            lock (Logged)
            {
                Logged.RemoveAll(key => key.StartsWith(outcome, StringComparison.Ordinal));
            }
        }

        /// <summary>Returns the text. It may be called on any thread, and never throws.</summary>
        public static string WarnOnce(string outcome, Exception error)
        {
            try
            {
                var cause = error.GetBaseException();
                var text = outcome + ": " + Log.Describe(cause);
                var key = outcome + cause.GetType().Name;
                lock (Logged)
                {
                    if (Logged.Contains(key))
                    {
                        return text;
                    }

                    Logged.Add(key);
                }

                Log.Warning(text);
                return text;
            }
            catch (Exception)
            {
                return outcome + ".";
            }
        }
    }
}
