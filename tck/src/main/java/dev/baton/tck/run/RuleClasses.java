package dev.baton.tck.run;

import dev.baton.tck.call.CallRules;
import dev.baton.tck.call.CombiningRules;
import dev.baton.tck.call.RefusalRules;
import dev.baton.tck.counter.BulkDeduplicationRules;
import dev.baton.tck.counter.CounterRules;
import dev.baton.tck.counter.DeduplicationRetryRules;
import dev.baton.tck.counter.DeduplicationRules;
import dev.baton.tck.counter.HoldRules;
import dev.baton.tck.counter.JournalRules;
import dev.baton.tck.counter.LedgerRules;
import dev.baton.tck.counter.StockCorrectionRules;
import dev.baton.tck.counter.StockJournalRules;
import dev.baton.tck.counter.StockListingRules;
import dev.baton.tck.counter.StockRules;
import dev.baton.tck.fleet.ComputeRules;
import dev.baton.tck.fleet.GroupRules;
import dev.baton.tck.fleet.PartitionRules;
import dev.baton.tck.forget.CombinedBatchRules;
import dev.baton.tck.forget.LoadRules;
import dev.baton.tck.forget.ReplicaRules;
import dev.baton.tck.forget.RestartRules;
import dev.baton.tck.forget.RevocationRules;
import dev.baton.tck.forget.UnsafeServerRules;
import dev.baton.tck.limit.CarryOverRules;
import dev.baton.tck.limit.CombinedSubjectRules;
import dev.baton.tck.limit.DefinitionRules;
import dev.baton.tck.limit.LimitFaultRules;
import dev.baton.tck.limit.LimitRules;
import dev.baton.tck.limit.LocalAnswerRules;
import dev.baton.tck.limit.QuotaRules;
import dev.baton.tck.limit.ReservationRules;
import dev.baton.tck.limit.WaiterRules;
import dev.baton.tck.lock.ElectionRules;
import dev.baton.tck.lock.InspectionRules;
import dev.baton.tck.lock.LatchRules;
import dev.baton.tck.lock.LeaseRules;
import dev.baton.tck.lock.LockRules;
import dev.baton.tck.lock.SharingRules;
import dev.baton.tck.lock.WaitRules;
import dev.baton.tck.process.ProcessRules;
import dev.baton.tck.queue.AttemptRules;
import dev.baton.tck.queue.BatchRules;
import dev.baton.tck.queue.DrainRules;
import dev.baton.tck.queue.DuplicateRules;
import dev.baton.tck.queue.ExpiryRules;
import dev.baton.tck.queue.GroupControlRules;
import dev.baton.tck.queue.GroupOrderRules;
import dev.baton.tck.queue.HandlerFailureRules;
import dev.baton.tck.queue.ListingRules;
import dev.baton.tck.queue.LiveWorkerRules;
import dev.baton.tck.queue.MessageRules;
import dev.baton.tck.queue.MixedFeatureRules;
import dev.baton.tck.queue.OperatingRules;
import dev.baton.tck.queue.PaceRules;
import dev.baton.tck.queue.QueueRules;
import dev.baton.tck.queue.ResultRules;
import dev.baton.tck.queue.ScheduleRules;
import dev.baton.tck.queue.WorkerRules;
import dev.baton.tck.script.ScriptRules;
import dev.baton.tck.spi.AbilityRules;
import dev.baton.tck.spi.BoundRules;
import dev.baton.tck.spi.BrokenConnectionRules;
import dev.baton.tck.spi.FailureRules;
import dev.baton.tck.spi.LoginRules;
import dev.baton.tck.spi.ReplyRules;
import dev.baton.tck.spi.SilenceRules;
import dev.baton.tck.spi.SubscriptionFaultRules;
import dev.baton.tck.spi.SubscriptionRules;
import dev.baton.tck.stop.HandlerStopRules;
import dev.baton.tck.stop.HolderStopRules;
import dev.baton.tck.topology.ConnectionRules;
import dev.baton.tck.topology.DisruptionRules;
import dev.baton.tck.topology.MigrationRules;
import dev.baton.tck.topology.SentinelRules;
import java.util.List;

/** The classes that hold rules. Each has a constructor without arguments, and each trial gets a new instance. */
final class RuleClasses {
    static final List<Class<?>> ALL = List.of(
            ReplyRules.class,
            FailureRules.class,
            BrokenConnectionRules.class,
            SilenceRules.class,
            BoundRules.class,
            LoginRules.class,
            SubscriptionRules.class,
            SubscriptionFaultRules.class,
            AbilityRules.class,
            ConnectionRules.class,
            DisruptionRules.class,
            SentinelRules.class,
            LoadRules.class,
            ReplicaRules.class,
            RestartRules.class,
            UnsafeServerRules.class,
            RevocationRules.class,
            MigrationRules.class,
            CallRules.class,
            RefusalRules.class,
            CombiningRules.class,
            CombinedBatchRules.class,
            LockRules.class,
            LeaseRules.class,
            SharingRules.class,
            ElectionRules.class,
            LatchRules.class,
            InspectionRules.class,
            WaitRules.class,
            GroupRules.class,
            PartitionRules.class,
            ComputeRules.class,
            LimitRules.class,
            QuotaRules.class,
            ReservationRules.class,
            WaiterRules.class,
            LocalAnswerRules.class,
            CombinedSubjectRules.class,
            LimitFaultRules.class,
            DefinitionRules.class,
            CarryOverRules.class,
            CounterRules.class,
            StockRules.class,
            StockCorrectionRules.class,
            StockListingRules.class,
            StockJournalRules.class,
            LedgerRules.class,
            HoldRules.class,
            JournalRules.class,
            DeduplicationRules.class,
            DeduplicationRetryRules.class,
            BulkDeduplicationRules.class,
            QueueRules.class,
            MessageRules.class,
            AttemptRules.class,
            DrainRules.class,
            GroupOrderRules.class,
            GroupControlRules.class,
            ExpiryRules.class,
            DuplicateRules.class,
            ResultRules.class,
            BatchRules.class,
            MixedFeatureRules.class,
            ListingRules.class,
            OperatingRules.class,
            WorkerRules.class,
            HandlerFailureRules.class,
            PaceRules.class,
            LiveWorkerRules.class,
            ScheduleRules.class,
            HolderStopRules.class,
            HandlerStopRules.class,
            ScriptRules.class,
            ProcessRules.class);

    private RuleClasses() {}
}
