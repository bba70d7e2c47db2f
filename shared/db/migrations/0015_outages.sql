-- What workers share in order to tell a provider's outage from one bad reply, and to see it end.
ALTER TABLE channel_accounts
    -- The reference of the last reply whose send got no answer, until another send gets one.
    ADD unanswered uuid,
    -- During an outage: the probes that passed since one failed or a reply was tried,
    ADD passed_probes integer NOT NULL DEFAULT 0,
    -- and the reference of the one reply that may be sent.
    ADD trial uuid;
