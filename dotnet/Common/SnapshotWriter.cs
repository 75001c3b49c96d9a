using System;
using System.Collections.Generic;
using System.Threading;

namespace SwbPlugin
{
    /// <summary>
    /// Writes one file on a thread of its own, for which the game never waits. While the disk is slow, only the newest
    /// work is kept.
    /// </summary>
    internal sealed class SnapshotWriter
    {
        private readonly string failure;
        private readonly List<Action<string>> listeners = new List<Action<string>>();
        private Action waiting;
        private bool isBusy;

        /// <summary>Makes a writer, which logs `failure` and the cause when its work throws.</summary>
        public SnapshotWriter(string failure)
        {
            this.failure = failure;
        }

        public bool IsBusy
        {
            get
            {
                lock (listeners)
                {
                    return isBusy;
                }
            }
        }

        /// <summary>Takes work, and returns at once.</summary>
        /// <param name="write">The work.</param>
        /// <param name="then">Null, or called on the writer's thread with what went wrong, or else with null.</param>
        public void Start(Action write, Action<string> then)
        {
            lock (listeners)
            {
                waiting = write;
                if (then != null)
                {
                    listeners.Add(then);
                }

                if (!isBusy)
                {
                    new Thread(Run) { IsBackground = true, Name = "swb writer" }.Start();
                    isBusy = true;
                }
            }
        }

        private void Run()
        {
            while (true)
            {
                Action write;
                Action<string>[] told;
                lock (listeners)
                {
                    write = waiting;
                    waiting = null;
                    told = listeners.ToArray();
                    listeners.Clear();
                    isBusy = write != null;
                }

                if (write == null)
                {
                    return;
                }

                string fault = null;
                try
                {
                    write();
                }
                catch (Exception error)
                {
                    fault = SnapshotLog.WarnOnce(failure, error);
                }

                Array.ForEach(told, listener => listener(fault));
            }
        }
    }
}
