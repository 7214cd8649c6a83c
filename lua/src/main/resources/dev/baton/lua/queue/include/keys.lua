-- A queue's keys, which every queue script takes first:
--
--   payloads  a hash of payloads by message id. Its field '#' is the last id
--   due       a sorted set of ids, by when each is next delivered. A delivery moves it to the visibility timeout's end
--   claims    a hash of "attempt claim due" by id, where `claim` names the delivery and `due` is the score it replaced
--   idle      a sorted set of clients with a waiting poll, by when that wait ends
-- @include include/envelope

local payloads, due, claims, idle = KEYS[1], KEYS[2], KEYS[3], KEYS[4]

-- These fail on a key of the wrong type, before anything is written.
redis.call('HLEN', payloads)
redis.call('ZCARD', due)
redis.call('HLEN', claims)
redis.call('ZCARD', idle)
