<?xml version="1.0" encoding="UTF-8"?>
<sbml xmlns="http://www.sbml.org/sbml/level2/version4" level="2" version="4">
  <model name="A drug that is given again whenever its level is low">
    <listOfCompartments>
      <compartment id="plasma" size="5"/>
    </listOfCompartments>
    <listOfSpecies>
      <species id="drug" compartment="plasma" initialAmount="20"/>
    </listOfSpecies>
    <listOfParameters>
      <parameter id="clearance" value="1"/>
    </listOfParameters>
    <listOfReactions>
      <reaction id="elimination" reversible="false">
        <listOfReactants>
          <speciesReference species="drug"/>
        </listOfReactants>
        <kineticLaw>
          <math xmlns="http://www.w3.org/1998/Math/MathML">
            <apply><times/><ci>clearance</ci><ci>drug</ci></apply>
          </math>
        </kineticLaw>
      </reaction>
    </listOfReactions>
    <listOfEvents>
      <event id="dose">
        <trigger>
          <math xmlns="http://www.w3.org/1998/Math/MathML">
            <apply><lt/><ci>drug</ci><cn>1</cn></apply>
          </math>
        </trigger>
        <listOfEventAssignments>
          <eventAssignment variable="drug">
            <math xmlns="http://www.w3.org/1998/Math/MathML"><cn>4</cn></math>
          </eventAssignment>
        </listOfEventAssignments>
      </event>
    </listOfEvents>
  </model>
</sbml>
