//! Telling which of the nodes that a clip's tracks name is the skeleton.
//!
//! A node is given by its own name and those above it, from the last one back.

#[derive(Clone, Default)]
pub struct NodeNames {
    /// Of the skeleton.
    pub lineage: Vec<String>,
    /// Of each other skeleton of its model.
    pub others: Vec<Vec<String>>,
}

impl NodeNames {
    /// Whether the names lead to the node so many above the skeleton.
    pub fn leads_to(&self, names: &[String], depth: usize) -> bool {
        let own = self.lineage.iter().skip(depth);
        !names.is_empty() && own.take(names.len()).eq(names)
    }

    /// Of the nodes whose bones a clip moves, each with its number of tracks, those that are this
    /// skeleton. A clip from another file may call it anything, and then the busiest is taken.
    pub fn own_among(&self, nodes: &[(Vec<String>, usize)]) -> Vec<Vec<String>> {
        let own = nodes.iter().filter(|node| self.leads_to(&node.0, 0));
        let is_other = |names: &[String]| {
            !names.is_empty() && self.others.iter().any(|other| other.starts_with(names))
        };
        let unknown = nodes.iter().rev().filter(|node| !is_other(&node.0));
        let is_namesake = |names: &[String]| self.leads_to(&names[..names.len().min(1)], 0);
        let busiest = unknown.max_by_key(|node| (node.1, is_namesake(&node.0)));
        let chosen = own.clone().chain(busiest.filter(|_| own.clone().next().is_none()));
        chosen.map(|node| node.0.clone()).collect()
    }
}
