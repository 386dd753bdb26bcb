-- One row per direct comparison, with the places of its two ends.
-- internal
select
    edges.network_id,
    a.treatment as treatment_a,
    b.treatment as treatment_b,
    edges.n_studies,
    a.x,
    a.y,
    b.x as x2,
    b.y as y2
from direct_comparisons as edges
join graph_nodes as a on a.network_id = edges.network_id and a.treatment_id = edges.treatment_a
join graph_nodes as b on b.network_id = edges.network_id and b.treatment_id = edges.treatment_b
