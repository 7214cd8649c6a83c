-- Forgets a subject's usage.
--
-- KEYS   one for each limit, the receipt
-- Reply  nothing more
-- @include include/once
redis.call('UNLINK', unpack(KEYS, 1, #KEYS - 1))
record(reply)
return reply
