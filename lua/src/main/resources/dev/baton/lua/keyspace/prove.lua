-- Writes sample keys of many slots on the server that has the first key. If the client then finds each through its own
-- route, that server has the whole keyspace.
--
-- KEYS   the client's proof, the samples
-- ARGV   a new text for the proof, its lifetime, the samples' lifetime, both in milliseconds
-- Reply  the proof's text. It stays the same for as long as this server has the key, so it names the server
-- @runs-while-migrating
-- @include include/envelope
local now = server_time()
local text, proof_lifetime, sample_lifetime = redis.call('GET', KEYS[1]) or ARGV[4], ARGV[5], ARGV[6]
redis.call('SET', KEYS[1], text, 'PX', proof_lifetime)
for i = 2, #KEYS do
  redis.call('SET', KEYS[i], '', 'PX', sample_lifetime)
end
return {OK, now, text}
