using System;
using System.Threading;
using System.Threading.Tasks;

namespace SwbPlugin
{
    /// <summary>
    /// Writes one file on a thread of its own, for which the game never waits. While the disk is slow, only the newest
    /// work is kept.
    /// </summary>
    internal sealed class SnapshotWriter
    {
        private const int MostSecondsToFinish = 10;

        private readonly string failure;
        private Task<string> last;
        private Action waiting;

        /// <summary>Makes a writer, which logs `failure` and the cause when its work throws.</summary>
        public SnapshotWriter(string failure)
        {
            var idle = new TaskCompletionSource<string>();
            idle.SetResult(null);
            last = idle.Task;
            this.failure = failure;
        }

        /// <summary>Waits for the work that it has, though not for ever.</summary>
        public void Finish()
        {
            last.Wait(TimeSpan.FromSeconds(MostSecondsToFinish));
        }

        /// <summary>Takes work, and returns at once. The task's result is what went wrong, or else null.</summary>
        public Task<string> Start(Action write)
        {
            if (Interlocked.Exchange(ref waiting, write) == null)
            {
                // It keeps off the pool's threads, on which the server writes its save.
                last = last.ContinueWith(
                    Write, CancellationToken.None, TaskContinuationOptions.LongRunning, TaskScheduler.Default);
            }

            return last;
        }

        private string Write(Task<string> before)
        {
            var fault = SnapshotLog.Attempt(failure, Interlocked.Exchange(ref waiting, null));
            if (fault == null && before.Result != null)
            {
                SnapshotLog.Forget(failure);
            }

            return fault;
        }
    }
}
