-- One row per pair of methods whose decisions are compared: the protocol's pairs, and each other method with the reference.
-- internal
select method, reference_method from method_pairs
union all
select method, reference from methods cross join protocol where not in_protocol
